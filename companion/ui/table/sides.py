"""One player's side: their name and counters, and a tile for each model or unit."""

from collections.abc import Mapping

from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Tag
from companion.rules.showing.views import Badge, Gauge, Side, Tile, hand_over
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import FINGER, View, do
from companion.ui.kit.boxes import Box, Scroll, column, flow, row, space
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, width_of
from companion.ui.table.asking import Advice
from companion.ui.table.controls import Controls
from companion.ui.table.parts import folded, more_chip
from companion.ui.table.tiles import Figure, TileView, badge_colour


class SideColumn:
    """It keeps its descriptions, since few inputs change them."""

    def __init__(self, controls: Controls, seat: int) -> None:
        self._controls, self._seat = controls, seat
        self._head: tuple[object, Box] | None = None
        self._tiles: dict[str, tuple[object, TileView]] = {}

    def describe(
        self, side: Side, acting: bool, tiles: Mapping[str, Tile], advice: Advice, width: int
    ) -> Box:
        controls, seat, play = self._controls, self._seat, self._controls.battle.play
        look = (width, theme.appearance(), theme.colours().seats)
        if not self._head or self._head[0] != (side, acting, look):
            self._head = (side, acting, look), _head(controls, seat, side, width, acting)
        pieces = controls.battle.table.pieces(seat)
        prompt = controls.prompt if controls.prompt and controls.prompt.kind == "piece" else None
        able = {option.id for option in prompt.options} if prompt else set()
        choosing = any(piece.id in able for piece in pieces)
        outlined = play.involved if play else [controls.selected]
        aimed = (controls.cursor or prompt.default) if prompt else None
        views = []
        for piece in pieces:
            state = (
                tiles[piece.id],
                width,
                piece.id in outlined,
                piece.id == aimed,
                choosing and piece.id not in able and piece.id not in outlined,
                advice.tile_notes.get(piece.id, ""),
                advice.tile_hints.get(piece.id, ""),
            )
            if self._tiles.get(piece.id, (None,))[0] != (state, piece.name, look):
                self._tiles[piece.id] = (state, piece.name, look), _tile(controls, piece, *state)
            views.append(self._tiles[piece.id][1])
        marked = next((p.id for each in ([aimed], outlined[::-1]) for p in pieces if p.id in each), "")
        listed = Scroll("tiles", column("list", *views, space(), gap=0), shows=f"tile:{marked}", grow=1)
        name = controls.battle.table.seats[seat].name
        return column(f"column:{seat}", self._head[1], listed, gap=2, name=name, width=width)


def _head(controls: Controls, seat: int, side: Side, width: int, acting: bool) -> Box:
    c, player = theme.colours(), controls.battle.table.seats[seat].name
    about = tr("{player}: rules and score", player=player)
    counters = [_counter(controls, gauge, f"{seat}:{gauge.label}", player) for gauge in side.counters]
    # A smaller name is better than a line more of counters.
    spare = width - 70 - sum(chip.needs for chips in counters for chip in chips)
    sizes = [size for size in (23, 19, 16) if width_of(Run(player, size, "", True)) <= spare]
    size = max(sizes, default=23 if width_of(Run(player, 23, "", True)) < width - 110 else 16)
    name = Chip(
        f"seat:{seat}",
        do(controls.show_seat, seat),
        (Run(player, size, "", True),),
        icon="play" if acting else "chevron-down",
        colour=c.seats[seat],
        size=14,
        shape="flat",
        name=about,
        tip=about,
    )
    secrets = tr("{player}'s secrets", player=player)
    lock = Chip(
        f"lock:{seat}", do(controls.begin, hand_over(seat)), icon="lock", name=secrets, tip=secrets, width=36
    )
    # Those with no room beside the name go under it.
    beside: list[View] = []
    under: list[View] = []
    room = width - name.needs - lock.needs - 2
    for n, chips in reversed(list(enumerate(counters))):
        needs = sum(chip.needs for chip in chips)
        (beside if needs <= room else under).insert(0, row(f"counter:{n}", *chips, gap=0))
        room -= needs if needs <= room else 0
    badges = [_side_badge(controls, badge, f"side:{seat}:{n}") for n, badge in enumerate(side.badges)]
    if not counters and sum(chip.needs for chip in badges) <= room:
        beside, badges = list(badges), []
    return column(
        "head",
        row("player", name, space(), *beside, lock, gap=0),
        flow("badges", [*under, *folded(controls, f"side:{seat}:more", badges, width, 2)], gap=2, leading=0),
        gap=0,
    )


def _counter(controls: Controls, gauge: Gauge, key: str, player: str) -> list[Chip]:
    c, anchor, name = theme.colours(), f"counter:{key}", f"{player}: {gauge.label}"
    figure = Chip(
        anchor,
        do(controls.edit_gauge, gauge, player, anchor)
        if gauge.call
        else do(controls.read, anchor, Tag(f"{name} {gauge.value}", gauge.hint)),
        (Run(f"{gauge.label} ", 14, c.quiet), Run(str(gauge.value), 26, theme.tone(gauge.tone), True)),
        shape="flat",
        name=f"{name} {gauge.value}",
        value=str(gauge.value),
        tip=gauge.hint,
    )
    if not gauge.call:
        return [figure]
    down, up = (
        Chip(
            f"{icon}:{key}",
            do(controls.set_gauge, gauge, gauge.value + step),
            icon=icon,
            colour=c.quiet,
            size=14,
            shape="flat",
            name=f"{name} {word}",
        )
        for icon, step, word in (("minus", -1, tr("down")), ("plus", 1, tr("up")))
    )
    return [down, figure, up]


def _side_badge(controls: Controls, badge: Badge, key: str) -> Chip:
    explained = do(controls.read, key, Tag(badge.text, badge.hint))
    return Chip(
        key,
        do(controls.begin, badge.call) if badge.call else explained,
        badge.text,
        icon=badge.icon,
        colour=badge_colour(badge),
        size=14,
        shape="flat",
        name=badge.text or badge.hint,
        tip=badge.hint,
    )


def _tile(
    controls: Controls,
    piece: Piece,
    tile: Tile,
    width: int,
    outlined: bool,
    aimed: bool,
    faded: bool,
    note: str,
    hint: str,
) -> TileView:
    c, gauge, dull = theme.colours(), tile.gauge, tile.gone or faded
    badges, switches = list(tile.badges), []

    def switch(key: str, badge: Badge, pressed: object, value: str = "") -> Chip:
        short = next(iter(badge.text.split()), "")
        worded = not badge.icon and 0 < width_of(Run(short, 13)) <= FINGER - 8
        return Chip(
            key,
            do(controls.press_on_tile, piece.id, pressed),
            short if worded else "",
            icon="" if worded else badge.icon or "pencil",
            colour=c.quiet if dull else badge_colour(badge),
            size=13 if worded else 15,
            shape="switch",
            name=f"{piece.name}: {badge.text or badge.hint}",
            value=value or badge.text,
            tip="\n".join(filter(None, (badge.text, badge.hint))),
            width=FINGER,
        )

    if second := tile.second:
        anchor, text = f"second:{piece.id}", f"{second.label} {second.value}/{second.most}"
        badges.insert(0, Badge(text, "" if second.call else "heart", second.tone))
        if second.call:
            edit = do(controls.edit_gauge, second, piece.name, anchor)
            switches.append(switch(anchor, Badge(text, "heart", second.tone, hint=second.hint), edit))
    switches += [
        switch(f"badge:{piece.id}:{n}", badge, do(controls.begin, badge.call))
        for n, badge in enumerate(badges)
        if badge.call
    ]
    # The middle of a tile is for selecting it.
    most = 3 if width >= 380 else 2 if width >= 230 else 1
    if len(switches) > most:
        more = more_chip(controls, f"badge:{piece.id}:more", switches[most - 1 :], piece.name)
        rest = Badge(tr("More"), "chevron-down")
        switches[most - 1 :] = [switch(more.key, rest, more.pressed)]

    anchor, counted = f"gauge:{piece.id}", f"{gauge.label} {gauge.value}/{gauge.most}"
    edit = do(controls.edit_gauge, gauge, piece.name, anchor)
    select = do(controls.press_tile, piece.id)
    figure = Figure(
        anchor,
        do(controls.press_on_tile, piece.id, edit) if gauge.call else select,
        gauge.value,
        gauge.most,
        c.quiet if dull else theme.tone(gauge.tone),
        name=f"{piece.name}: {counted}",
        value=str(gauge.value),
        tip=gauge.hint,
    )
    told = ", ".join(filter(None, (piece.name, counted, *(badge.text for badge in badges))))
    hints = [f"{badge.text}: {badge.hint}" for badge in tile.badges if badge.hint and not badge.call]
    own = c.seats[piece.seat]
    return TileView(
        f"tile:{piece.id}",
        select,
        piece.number,
        tile,
        tuple(badges),
        tuple(switches),
        figure,
        own,
        c.accent if aimed else own if outlined else "",
        dull,
        note,
        name=", ".join(filter(None, (told, note))),
        tip="\n".join(filter(None, (told, *hints, hint))),
        checked=outlined,
        grow=1000,
    )
