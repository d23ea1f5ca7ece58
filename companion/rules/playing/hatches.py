"""The escape hatches that every game has, for whatever the app does not know."""

import msgspec

from companion.rules.building.force import Unit
from companion.rules.effects import stored as effects
from companion.rules.effects.clauses import Clause
from companion.rules.games import game
from companion.rules.playing import stored as common
from companion.rules.playing.light import with_light
from companion.rules.playing.names import Datum
from companion.rules.playing.play import Action, Play
from companion.rules.playing.table import Effect, Value
from companion.rules.showing.panel import Option
from companion.rules.words import slug, tr


def add_model(play: Play) -> None:
    unit = msgspec.convert(play.args["unit"], Unit)
    piece = game(play.table.game).enlist(play.table, play.seat.index, unit)
    play.select_next = piece.id
    play.say(tr("{piece} joins {player}'s side.", piece=piece.name, player=play.seat.name))


def modifier(play: Play) -> None:
    rules, piece = game(play.table.game), play.piece
    play.section(tr("A modifier on {piece}"), piece=piece)
    name = play.text(common.MODIFIER_NAME, tr("Name"), tr("Modifier"))
    quick = rules.words.quick if rules.words else {}
    stats = [Option(label, tr(label)) for label in (*rules.modifiable, *quick)]
    stat = play.select(
        common.MODIFIER_STAT, tr("Changes"), [*stats, Option("-", tr("Only a reminder"))], hotkey="S"
    )
    amount, does = 0, ""
    data: dict[Datum, Value] = {common.BY_HAND: True}
    if rules.words and stat in quick:
        from companion.rules.effects.telling import deed

        gifts = [Option(str(n), deed(rules.words, op)) for n, op in enumerate(quick[stat])]
        chosen = int(play.select(common.MODIFIER_GIFT.of(slug(stat)), tr("Gives"), gifts, hotkey="B"))
        data[effects.CLAUSE] = msgspec.json.encode(Clause(do=(quick[stat][chosen],))).decode()
        does = gifts[chosen].label
    elif stat != "-":
        steps = [Option(str(n), f"{n:+}") for n in (1, 2, 3, -1, -2, -3)]
        amount = int(play.select(common.MODIFIER_AMOUNT, tr("By"), steps, hotkey="B"))
        play.note(tr("The amount is added to the figure: -1 turns a 4+ into a 3+."))
        does = f"{stat} {amount:+}"
    until = play.select(common.MODIFIER_UNTIL, tr("Lasts"), rules.durations(), hotkey="U")
    play.table.begin_effect(Effect(name, piece.id, until, stat if amount else "", amount, data))
    lasts = next(option.label for option in rules.durations() if option.id == until)
    what = f"{name} ({does})" if does else name
    play.conclude(what, lasts)
    play.say(tr("{piece} gains {what}: {lasts}.", piece=piece.name, what=what, lasts=lasts.lower()))


def end_effect(play: Play) -> None:
    piece, name = play.piece, play.args["name"]
    play.table.end_effects(lambda effect: effect.on == piece.id and effect.name == name)
    play.say(tr("{name} ends on {piece}.", name=name, piece=piece.name))


def end(play: Play) -> None:
    play.table.set(common.OVER, True)
    play.say(tr("The battle ends."))


def concede(play: Play) -> None:
    play.table.set(common.CONCEDED, play.seat.index)
    play.table.set(common.OVER, True)
    play.say(tr("{player} concedes.", player=play.seat.name))


def house_rule(play: Play) -> None:
    rules = with_light(game(play.table.game).house_rules())
    rule = next(rule for rule in rules if rule.id == play.args["rule"])
    value = play.args["value"]
    play.table.agree(rule.id, value)
    shown = next((option.label for option in rule.options if option.id == value), value)
    if isinstance(value, bool):
        shown = tr("on") if value else tr("off")
    play.say(tr("{rule}: {value}.", rule=rule.name, value=shown))


def show_odds(play: Play) -> None:
    play.table.set(common.ODDS, bool(play.args["value"]))
    play.say(tr("The odds are shown.") if play.args["value"] else tr("The odds are hidden."))


def pause_clock(play: Play) -> None:
    play.table.set(common.CLOCK_PAUSED, bool(play.args["value"]) or None)
    play.say(tr("The clock is paused.") if play.args["value"] else tr("The clock runs again."))


HATCHES: dict[str, Action] = {
    "add-model": add_model,
    "modifier": modifier,
    "end-effect": end_effect,
    "end": end,
    "concede": concede,
    "house-rule": house_rule,
    "pause-clock": pause_clock,
    "show-odds": show_odds,
}
