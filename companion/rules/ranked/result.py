"""After the blows: the combat result, Break tests, flight and pursuit."""

from itertools import groupby

from msgspec.structs import replace

from companion.rules.playing.names import Flag
from companion.rules.playing.play import Play
from companion.rules.ranked import nerve, stored
from companion.rules.ranked.batch import told
from companion.rules.ranked.blows import BLOWS
from companion.rules.ranked.nerve import NERVE, Nerve, Outcome, midway
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.round import ROUND, Round
from companion.rules.ranked.turns import withdraw_offers
from companion.rules.showing.panel import Option, Section, Span
from companion.rules.words import tr


def outcome_name(outcome: Outcome) -> str:
    names = {
        "holds": tr("Holds"),
        "gives-ground": tr("Gives ground"),
        "falls-back": tr("Falls back in good order"),
        "breaks": tr("Breaks"),
    }
    return names[outcome]


def settle(play: Play, round: Round) -> None:
    play.facts.pop(BLOWS, None)
    play.facts[ROUND] = (round.copy(),)
    alive = [seat for seat in (0, 1) if round.standing(seat)]
    totals, itemised = _score(play, round) if len(alive) == 2 else (None, [])
    winner = (alive[0] if alive else None) if totals is None else _higher(totals)
    fates: dict[Regiment, str] = {}
    outcomes: dict[Regiment, Outcome] = {}
    if winner is not None and totals:
        outcomes = _break_tests(play, round, winner, abs(totals[0] - totals[1]), fates)
    del play.facts[ROUND]
    for section, items in itemised if any(outcome != "holds" for outcome in outcomes.values()) else ():
        section.summary = items
    for unit in (each for leader in round.company for each in round.party(leader)):
        unit.piece.set(stored.WON, True if unit.seat == winner and unit.enemies else None)
    fates |= {unit: tr("slain") if unit.single else tr("wiped out") for unit in round.leaders if unit.gone}
    _aftermath(play, round, winner, outcomes, fates)
    if winner is None:
        headline = tr("A draw: the fight goes on") if totals else tr("Nobody is left")
    elif totals:
        headline = tr(
            "{player} wins by {n}", player=play.table.seats[winner].name, n=abs(totals[0] - totals[1])
        )
    else:
        headline = tr("{player} wins the combat", player=play.table.seats[winner].name)
    detail = "\n".join(f"{unit.name}: {fate}" for unit, fate in fates.items())
    play.conclude(headline, detail, f"{totals[0]}–{totals[1]}" if totals else "")


def _higher(totals: list[int]) -> int | None:
    return None if totals[0] == totals[1] else int(totals[1] > totals[0])


def _score(play: Play, round: Round) -> tuple[list[int], list[tuple[Section, str]]]:
    """Each side's total, and its section with the words that it can be folded into."""
    sides, sections, itemised = [], [], []
    for seat in play.table.seats:
        sections.append(play.section("{player}", player=seat))
        shown = {name: n for name, n in round.items(seat.index).items() if n or name == tr("Wounds")}
        if play.toggle(stored.RESULT_HILL.of(seat.id), tr("Higher ground"), hotkey="IJ"[seat.index]):
            shown[tr("Higher ground")] = 1
        shown[tr("Other")] = 0
        sides.append(
            {name: play.figure(stored.RESULT.of(seat.id, name), name, n) for name, n in shown.items()}
        )
    band = round.musician()
    if band is not None and sum(sides[0].values()) == sum(sides[1].values()):
        sides[band][tr("Musician")] = 1
        sections[band].notes.append(tr("Its musician breaks the tie."))
    for seat, items, section in zip(play.table.seats, sides, sections, strict=True):
        total = sum(items.values())
        section.title = (*section.title, Span(" " + tr("scores {n}", n=total)))
        parts = ", ".join(f"{name} {n}" for name, n in items.items() if n)
        play.say(tr("{player} scores {n}", player=seat.name, n=total) + (f": {parts}." if parts else "."))
        itemised.append((section, parts))
    return [sum(items.values()) for items in sides], itemised


def _break_tests(
    play: Play, round: Round, winner: int, margin: int, fates: dict[Regiment, str]
) -> dict[Regiment, Outcome]:
    for unit in round.standing(1 - winner):
        if losses := round.rules.beaten(unit, margin):
            play.section(tr("{unit} is beaten by {n}"), unit=unit.piece, n=str(margin)).summary = losses
            play.note(losses)
            play.say(f"{unit.name}: {losses}.")
            fates[unit] = losses
    outcomes: dict[Regiment, Outcome] = {}
    for unit in round.standing(1 - winner):
        if outcome := _break_test(play, round, unit, margin):
            outcomes[unit] = outcome
            fates[unit] = "; ".join(filter(None, (fates.get(unit), midway(outcome_name(outcome)))))
    return outcomes


def _ranges(unit: Regiment, test: Nerve) -> str:
    """What each total would bring: "2–6 holds · 7–12 breaks"."""
    parts = []
    for outcome, run in groupby(range(2, 13), lambda total: unit.game.breaks(test, total)):
        low, *rest = run
        parts.append(f"{low}{f'–{rest[-1]}' if rest else ''} {midway(outcome_name(outcome))}")
    return " · ".join(parts)


def _break_test(play: Play, round: Round, unit: Regiment, margin: int) -> Outcome | None:
    key, section = stored.BREAK.of(unit.id), play.section(tr("Break test: {unit}"), unit=unit.piece)
    if not round.rules.nerve(round, unit, margin).certain:
        nerve.ask_general(play, unit)
    test = round.rules.in_place_of_test(play, unit, round.rules.nerve(round, unit, margin))
    if test.certain:
        section.summary = f"{outcome_name(test.certain)}: {test.reason}"
        play.note(section.summary)
        play.say(
            tr(
                "{unit}, {reason}: {outcome}.",
                unit=unit.name,
                reason=test.reason,
                outcome=midway(outcome_name(test.certain)),
            )
        )
        return test.certain
    if play.offer(stored.SKIP.of(key), tr("Skip the Break test"), unit.name, seat=unit.seat, hotkey="K"):
        section.summary = tr("Skipped")
        return None
    figure = play.figure(stored.LD.of(key), tr("Ld"), test.leadership, most=12, seat=unit.seat)
    test = replace(test, leadership=replace(test.leadership, value=figure))
    test = replace(
        test, margin=play.figure(stored.MARGIN.of(key), tr("Added to the dice"), test.margin, seat=unit.seat)
    )
    play.note(" · ".join(filter(None, (_ranges(unit, test), test.reason))))
    play.facts[NERVE] = (unit.id, test)
    for step in (key, stored.AGAIN.of(key)):
        row = play.roll(
            step, tr("Break test") if step == key else tr("Re-roll"), 2, seat=unit.seat, detail=tr("2 dice")
        )
        outcome = unit.game.breaks(test, sum(row.faces))
        section.summary = row.summary = f"{sum(row.faces)}: {midway(outcome_name(outcome))}"
        line = tr("{unit}, Break test on Ld {ld}, {n} added", unit=unit.name, ld=figure, n=test.margin)
        play.say(f"{line}{told(row)}, {row.summary}.")
        worth = outcome == "breaks" or (outcome == "falls-back" and round.rules.rerolls_any_break_test)
        if step != key or not (worth and nerve.battle_standard(play, key, unit)):
            break
    del play.facts[NERVE]
    withdraw_offers(play, f"{key}.skip", f"stubborn.{unit.id}")
    return outcome


def _aftermath(
    play: Play,
    round: Round,
    winner: int | None,
    outcomes: dict[Regiment, Outcome],
    fates: dict[Regiment, str],
) -> None:
    victors = {unit: unit.enemies for unit in round.standing(winner)} if winner is not None else {}
    routed = [unit for unit, outcome in outcomes.items() if outcome in ("breaks", "falls-back")]
    for unit in routed:
        if outcomes[unit] == "breaks":
            unit.flee()
        else:
            unit.disengage()
        unit.piece.set(stored.PANICKED, True)
    lost = [*routed, *(unit for unit in round.leaders if unit.gone)]
    for seat in (0, 1):
        if inches := max(
            (unit.game.alarms(unit, shot=False) for unit in lost if unit.seat == seat), default=0
        ):
            nerve.panic_nearby(play, seat, inches)
    moves = routed or any(
        not foes and round.rules.overruns(round, u) == "unless-restrained" for u, foes in victors.items()
    )
    if moves and play.offer(stored.NO_PURSUIT, tr("Skip flight and pursuit"), hotkey="K"):
        return
    fled = {unit: _withdraw(play, round, unit, outcomes[unit], fates) for unit in routed}
    if fled:
        withdraw_offers(play, "no-pursuit")
    for unit, foes in victors.items():
        if not unit.gone and not unit.fleeing and all(outcomes.get(foe, "holds") != "holds" for foe in foes):
            _go_after(play, round, unit, foes, fled, fates)
    for unit in routed:
        if (
            not unit.gone
            and not unit.enemies
            and nerve.leaves_table(play, stored.FLIGHT_OF.of(unit.id), unit)
        ):
            _tell(play, fates, unit, tr("fled off the table"))


def _tell(play: Play, fates: dict[Regiment, str], unit: Regiment, fate: str) -> None:
    fates[unit] = ", ".join(filter(None, (fates.get(unit), fate)))
    play.say(f"{unit.name}: {fate}.")


def _withdraw(play: Play, round: Round, unit: Regiment, outcome: Outcome, fates: dict[Regiment, str]) -> int:
    key = stored.FLIGHT_OF.of(unit.id)
    section = play.section(tr("Flight: {unit}"), unit=unit.piece)
    if outcome == "breaks":
        inches = unit.game.run(play, key, tr("Flight"), unit)
    else:
        inches = round.rules.fall_back(play, key, unit)
    section.summary = f'{inches}"'
    _tell(play, fates, unit, tr('moves {n}" away', n=inches))
    return inches


def _restrained(play: Play, round: Round, unit: Regiment, quarry: Regiment | None) -> bool:
    rule = round.rules.must_pursue(unit, quarry)
    why_not = tr("{rule} forbids it", rule=rule) if rule else ""
    key = stored.RESTRAIN.of(unit.id)
    if not play.offer(key, tr("Try to hold back"), unit.name, seat=unit.seat, why_not=why_not, hotkey="B"):
        return False
    section = play.section(tr("Restraint: {unit}"), unit=unit.piece)
    held = not nerve.test(play, stored.TEST.of(key), tr("Restraint test"), unit)
    section.summary = tr("Holds back") if held else tr("Cannot be held back")
    return held


def _go_after(
    play: Play,
    round: Round,
    unit: Regiment,
    foes: list[Regiment],
    fled: dict[Regiment, int],
    fates: dict[Regiment, str],
) -> None:
    key, rules = stored.PURSUIT.of(unit.id), round.rules
    if not foes:
        overrun = rules.overruns(round, unit)
        if overrun == "may" and not rules.must_pursue(unit, None):
            goes = play.offer(stored.OVERRUN.of(key), tr("Overrun"), unit.name, seat=unit.seat, hotkey="O")
        else:
            goes = overrun != "no" and not _restrained(play, round, unit, None)
        if goes:
            section = play.section(tr("Overrun: {unit}"), unit=unit.piece)
            inches = rules.chase(play, key, tr("Overrun"), unit)
            section.summary = f'{inches}"'
            _tell(play, fates, unit, tr('overruns {n}"', n=inches))
        return
    foes = sorted(foes, key=lambda foe: foe in fled)
    quarry = foes[0]
    if any(foe in fled for foe in foes[1:]):
        options = [Option(foe.id, foe.name) for foe in foes]
        chosen = play.choose(
            stored.QUARRY.of(key),
            tr("Which unit does {unit} go after?", unit=unit.name),
            options,
            quarry.id,
            unit.seat,
        )
        quarry = next(foe for foe in foes if foe.id == chosen)
    if _restrained(play, round, unit, quarry):
        unit.disengage()
        _tell(play, fates, unit, tr("holds back"))
    elif quarry in fled:
        unit.disengage()
        _pursue(play, round, unit, quarry, fled[quarry], fates)
    else:
        _next_turn_too(unit, stored.FOLLOWED_UP)
        _tell(play, fates, unit, tr("follows up"))


def _next_turn_too(unit: Regiment, mark: Flag) -> None:
    unit.piece.set(mark, True)
    unit.note(stored.CARRIES_OVER, mark)


def _pursue(
    play: Play, round: Round, unit: Regiment, quarry: Regiment, lead: int, fates: dict[Regiment, str]
) -> None:
    key = stored.PURSUIT.of(unit.id)
    section = play.section(tr("{unit} pursues {quarry}"), unit=unit.piece, quarry=quarry.piece)
    play.note(tr("Its quarry is gone already.") if quarry.gone else tr('It needs {n}" to catch up.', n=lead))
    inches = round.rules.chase(play, key, tr("Pursuit"), unit)
    _tell(play, fates, unit, tr('pursues {n}"', n=inches))
    hint = tr("Change this if the table says otherwise.")
    caught = not quarry.gone and play.toggle(
        stored.CAUGHT_IN_PURSUIT.of(key), tr("Caught"), inches >= lead, "A", hint
    )
    section.summary = tr('{n}": caught', n=inches) if caught else f'{inches}"'
    if caught and quarry.fleeing:
        quarry.remove("destroyed")
        _tell(play, fates, quarry, tr("caught and destroyed"))
    elif caught:
        unit.engage(quarry)
        _next_turn_too(unit, stored.CHARGED)
        _tell(play, fates, quarry, tr("is caught and charged again"))
