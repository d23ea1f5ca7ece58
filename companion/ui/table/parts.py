"""What several parts of the table share: the room that they have, rules' names, and folding."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from companion.rules.showing.card import left_to_players
from companion.rules.showing.panel import Option, Tag
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import Action, do
from companion.ui.kit.chips import Chip, fitting
from companion.ui.kit.text import Run, plain
from companion.ui.table.controls import Controls, Menu

Hotkeys = dict[str, Action]


class Room(Struct, frozen=True):
    """The middle of the table, in pixels before zoom."""

    width: int
    height: int

    @property
    def low(self) -> bool:
        """Sizes follow the window, and never how busy the action is."""
        return self.height < 580

    @property
    def gap(self) -> int:
        return 4 if self.low else 6

    @property
    def pad(self) -> tuple[int, int]:
        return (10, 3) if self.low else (16, 6)

    @property
    def inside(self) -> int:
        return self.width - 2 * self.pad[0]


def seat_colour(seat: int | None) -> str:
    return theme.colours().text if seat is None else theme.colours().seats[seat]


def tag_tip(tag: Tag) -> str:
    not_applied = "" if tag.applied or _partly(tag) else tr("The app does not apply this rule.")
    return "\n".join(filter(None, (tag.text, not_applied, left_to_players(tag))))


def _partly(tag: Tag) -> bool:
    return bool(tag.left) and tag.status != "not-applied"


def left_over(tags: Iterable[Tag]) -> list[str]:
    """What the players must do themselves of the rules that the app applies in part."""
    return [
        tr("{rule}, left to you: {part}", rule=t.name, part=t.left) for t in dict.fromkeys(tags) if _partly(t)
    ]


def tag_chips(controls: Controls, tags: Iterable[Tag], key: str, size: int) -> list[Chip]:
    """The rules that the app does not apply share one control."""
    c, named = theme.colours(), list(dict.fromkeys(tags))
    chips = [
        Chip(
            f"{key}:{tag.name}",
            do(controls.read, f"{key}:{tag.name}", tag),
            (
                Run(
                    tr("{rule} (in part)", rule=tag.name) if tag.left else tag.name,
                    size,
                    underline=bool(tag.text),
                ),
            ),
            colour=c.warning if tag.left else "",
            shape="flat",
            tip=tag_tip(tag),
        )
        for tag in named
        if tag.applied or _partly(tag)
    ]
    if left := [tag for tag in named if not (tag.applied or _partly(tag))]:
        one = tr("{rule} (not applied)", rule=left[0].name)
        label = tr("{n} rules not applied", n=len(left)) if left[1:] else one
        chips.append(
            Chip(
                f"{key}:not-applied",
                do(controls.read, f"{key}:not-applied", *left),
                (Run(label, size, underline=True),),
                colour=c.warning,
                shape="flat",
                tip=", ".join(tag.name for tag in left) if left[1:] else tag_tip(left[0]),
            )
        )
    return chips


def more_chip(controls: Controls, key: str, chips: Sequence[Chip], title: str = "") -> Chip:
    """One control that opens them as a menu."""
    options = tuple(
        Option(
            chip.key,
            plain(chip.face.runs[:1]) if chip.shape == "button" else chip.spoken,
            chip.detail,
        )
        for chip in chips
    )
    ticked = tuple(chip.key for chip in chips if chip.checked)
    menu = Menu(
        title, options, _Chooser(tuple(chips)), key, ticked, {chip.key: chip.hotkey for chip in chips}
    )
    label = tr("{n} more", n=len(chips))
    tip = ", ".join(option.label for option in options)
    return Chip(key, do(controls.show, menu), label, icon="chevron-down", size=15, tip=tip)


class _Chooser(Struct, frozen=True):
    chips: tuple[Chip, ...]

    def __call__(self, key: str) -> None:
        if pressed := next(chip.pressed for chip in self.chips if chip.key == key):
            pressed()


def folded(controls: Controls, key: str, chips: list[Chip], room: int, rows: int) -> list[Chip]:
    """As many as fit in so many rows, and a menu of the rest."""
    shown = fitting(chips, room, rows, kept=96)
    return chips if shown == len(chips) else [*chips[:shown], more_chip(controls, key, chips[shown:])]
