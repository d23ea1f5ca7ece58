"""What the guide says next. It follows from the battle, so the players can wander off and come back."""

from collections.abc import Iterator

from msgspec import Struct

from companion.battle.battle import Battle
from companion.rules.games import GAMES
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.showing.views import Button
from companion.rules.words import later, tr

SECRET, SHOOT, FIGHT = "secret", "shoot", "fight"
LESSONS = {SECRET: later("A secret"), SHOOT: later("Shooting"), FIGHT: later("A fight")}


class Step(Struct, frozen=True):
    text: str
    target: str = ""  # the key of the control to ring, or the start of it


def learnt(battle: Battle, lesson: str) -> bool:
    if lesson == SECRET:
        return all(seat.words(common.SEALED) for seat in battle.table.seats)
    return any(event.call and event.call.action == lesson for event in reversed(battle.log))


def at_table(battle: Battle, lesson: str, selected: str, seat_shown: int | None) -> Step:
    if seat_shown is not None:
        return Step(tr("These are one player's own rules. Close them to go on."), "close-seat")
    if battle.play:
        return _in_action(battle.play)
    if lesson == SECRET:
        return _secret(battle)
    if battle.due():
        return Step(tr("The rules ask for something first. Press the ringed button."), "due")
    piece, button = next(_attackers(battle, lesson, selected), (None, None))
    if not (piece and button):
        return Step(tr("Nobody can make this attack just now. Play on, or skip it."))
    if piece.id == selected:
        told = tr("The middle shows its card and what it can do. Press “{button}”.", button=button.label)
        return Step(told, f"button:{button.group}:{button.label}")
    name = piece.unit.nickname or piece.unit.name
    return Step(
        tr("Pick who attacks: click “{name}”. A click on a name only selects.", name=name), f"tile:{piece.id}"
    )


def _attackers(battle: Battle, action: str, selected: str) -> Iterator[tuple[Piece, Button]]:
    for piece in sorted(battle.table.pieces(), key=lambda piece: piece.id != selected):
        for button in battle.game.buttons(battle.table, piece):
            if button.call.action == action and not button.why_not:
                yield piece, button


def _secret(battle: Battle) -> Step:
    seat = next(seat for seat in battle.table.seats if not seat.words(common.SEALED))
    press = tr("Press {player}'s padlock.", player=seat.name)
    if seat.index or battle.table.seats[1].words(common.SEALED):
        why = tr("Both players take a turn, so that nobody can tell who has something to hide.")
    else:
        why = tr(GAMES[battle.header.game].demo_secret)
    return Step(f"{why} {press}", f"lock:{seat.index}")


def _in_action(play: Play) -> Step:
    prompt = play.prompt
    if prompt is None:
        told = tr(
            "Nothing has changed yet, and a click on any die corrects it. Press “Apply”. Undo takes it back."
        )
        return Step(told, "apply")
    if prompt.kind == "piece":
        first = play.table.piece(str(prompt.default or prompt.options[0].id))
        name = first.unit.nickname or first.unit.name
        return Step(
            tr("The app never asks for a distance. Click any that is in reach, such as “{name}”.", name=name),
            f"tile:{first.id}",
        )
    if prompt.kind == "faces":
        told = tr("Roll real dice and click or type each face, or press “Roll”.")
        toggles = [c.label for c in play.current.controls if c.kind == "toggle"][:1]
        more = [tr("What only you can see is a switch, like {switch}.", switch=each) for each in toggles]
        return Step(" ".join((told, *more)), "roll")
    if prompt.kind == "choice":
        option = next((o for o in prompt.options if o.id == prompt.default), prompt.options[0])
        return Step(
            tr("This is a player's choice. If in doubt, press “{option}”.", option=option.label),
            f"option:{option.id}",
        )
    if prompt.kind == "count" and prompt.roll_key:
        return Step(
            tr("Roll real dice and give only the count: click the ? or type it. Or press “Roll”."), "roll"
        )
    if prompt.default is not None:
        return Step(tr("Click the number to change it, or take the one that is ringed."), "default")
    if prompt.kind == "bearing":
        return Step(tr("Turn the dial to where the die points, or press “Roll”."), "roll")
    return Step(tr("Click the ? and give the number."), f"tally:{prompt.key}")
