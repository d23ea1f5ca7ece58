"""What an Assassin's skills and Shadowblade's treasures do once he is on the table."""

from companion.rules.playing.light import if_tracked
from companion.rules.playing.play import Action, Play, call
from companion.rules.playing.table import Effect, Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.hits import automatic_hits, caught_nearby
from companion.rules.ranked.regiment import Regiment, regiments
from companion.rules.ranked.round import Round
from companion.rules.ranked.strikes import Cut, Kind
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import CHAMPION, Arm
from companion.rules.ranked.turns import phase, settles
from companion.rules.showing.panel import Band, Option
from companion.rules.showing.views import Button
from companion.rules.warhammer6 import stored
from companion.rules.warhammer6.book import BOOK
from companion.rules.words import plural, tr

_WITHERED = ("WS", "BS", "S", "T", "I", "A", "Ld")


def _bearers(round: Round, rule: str) -> list[Regiment]:
    units = (unit for leader in round.company for unit in round.party(leader))
    return [unit for unit in units if unit.has(rule)]


def cry_of_war(play: Play, round: Round) -> None:
    name, heard = BOOK.name("cry-of-war"), set()
    for bearer in (each for each in _bearers(round, "cry-of-war") if each.charged):
        foes, declared = round.foes(bearer.leader.id), bearer.leader.piece.word(ranked.DECLARED)
        for unit in (round[foe] for foe in ([declared] if declared in foes else foes) if foe not in heard):
            heard.add(unit.id)
            section = play.section(tr("Cry of War: {unit}"), unit=unit.piece)
            section.tags.append(BOOK.tag("cry-of-war"))
            failed = nerve.test(play, stored.CRY.of(unit.id), name, unit)
            section.summary = tr("-1 Weapon Skill") if failed else tr("No effect")
            for each in unit.party if failed else ():
                play.table.begin_effect(Effect(name, each.id, "phase", "WS", -1))


def _attacks_of(unit: Regiment) -> dict[tuple[str, Kind], str]:
    """Each kind of attack that its models make, by name."""
    kinds: dict[tuple[str, Kind], str] = {}
    for part in ([CHAMPION] if CHAMPION in unit.command else []) + ["", *unit.troop.mounts]:
        line = unit.troop.lines.get(part) if part else None
        name = f"{unit.name}, {line.name}" if line else unit.name
        kinds[part, "blows"] = name
        for arm in unit.troop.weapons(part=part):
            if "one-attack" in arm.rules:
                kinds[part, "one-attack"] = f"{name}, {arm.name}"
    return kinds


def hand_of_khaine(play: Play, round: Round) -> None:
    name = BOOK.name("hand-of-khaine")
    for bearer in (each for each in _bearers(round, "hand-of-khaine") if not each.piece.flag(ranked.WAITING)):
        leader = bearer.leader.id
        touched = [
            unit
            for foe in round.foes(leader)
            for unit in round.party(foe)
            if not unit.piece.flag(ranked.WAITING)
        ]
        swayed = [unit for unit in touched if not (unit.has("immune-to-psychology") or unit.has("frenzy"))]
        cuts = {
            f"{unit.id}:{part}:{kind}": (Cut(unit.id, part, kind, leader, name), label)
            for unit in sorted(swayed, key=lambda unit: not unit.troop.character)
            for (part, kind), label in _attacks_of(unit).items()
        }
        if cuts:
            options = [
                *(Option(key, label) for key, (_, label) in cuts.items()),
                Option("none", tr("nobody")),
            ]
            chosen = play.select(stored.KHAINE.of(bearer.id), name, options, hotkey="K")
            round.cuts += [cuts[chosen][0]] if chosen in cuts else []
        else:
            play.note(tr("Hand of Khaine does nothing to models that are immune to psychology."))


def black_lotus(play: Play, target: Target, wounds: int) -> None:
    name = BOOK.name("black-lotus")
    if target.part or target.unit.single:
        for label in _WITHERED:
            play.table.begin_effect(
                Effect(name, target.unit.id, "battle", label, -wounds, {"part": target.part})
            )
        play.say(
            tr("Black Lotus: {target} loses {n} from every stat but Movement.", target=target.name, n=wounds)
        )
    elif target.unit.piece.count(ranked.HURT):
        play.warn(tr("Black Lotus also weakens the one hurt model. Keep track of that yourselves."))


# The Potion of Strength


def why_not_drink(unit: Regiment) -> str:
    if unit.piece.flag(stored.DRUNK):
        return tr("The Potion has been drunk.")
    if unit.piece.flag(ranked.NO_POTION):
        return tr("He was revealed too late to drink in this turn.")
    return (
        ""
        if phase(unit.table) == "start"
        else if_tracked(unit.table, tr("It is drunk at the start of a turn."))
    )


def drink(play: Play) -> None:
    unit, name = Regiment(play.table, play.piece), BOOK.name("potion-of-strength")
    problem = why_not_drink(unit)
    unit.piece.set(stored.DRUNK, True)
    play.table.end_effects(lambda effect: (effect.on, effect.name) == (unit.id, name))
    play.table.begin_effect(Effect(name, unit.id, "turn", "S", 3, {"part": ""}))
    play.label = name
    play.say(tr("{unit} drinks the Potion: +3 Strength for this turn.", unit=unit.name))
    if problem:
        play.say(tr("Warning: {rule}", rule=problem))


def buttons(unit: Regiment) -> list[Button]:
    if unit.gone or not unit.has("potion-of-strength"):
        return []
    why_not = why_not_drink(unit)
    return [
        Button(tr("Drink the Potion"), call("potion", piece=unit.id), "D", why_not=why_not, icon="sparkles")
    ]


def banner_buttons(table: Table) -> list[Button]:
    units = regiments(table) if phase(table) == "start" else []
    return [
        Button(
            tr("{unit}: drink the Potion", unit=each.name),
            call("potion", piece=each.id),
            "D",
            icon="sparkles",
        )
        for each in units
        if each.has("potion-of-strength") and not why_not_drink(each)
    ]


# The Heart of Woe


def heart_of_woe(play: Play, dead: Regiment) -> None:
    section = play.section(tr("Heart of Woe: {unit} is slain"), unit=dead.piece)
    play.note(tr("Centre the large template on him. It hits friend and foe."))
    play.say(tr("The Heart of Woe bursts."))
    for unit in caught_nearby(play, f"heart.{dead.id}", dead):
        key = f"heart.{dead.id}.{unit.id}"
        play.section(tr("Under the template: {unit}"), unit=unit.piece)
        hits = play.count(stored.WHOLE.of(key), tr("How many are wholly under?"), unit.models, seat=unit.seat)
        if partly := play.count(
            stored.PART.of(key), tr("How many are partly under?"), unit.models - hits, 0, unit.seat
        ):
            detail = plural(partly, "{n} die, 4+", "{n} dice, 4+")
            row = play.roll(
                stored.EDGE.of(key),
                tr("Partly under"),
                partly,
                [Band(tr("hits"), (4, 5, 6))],
                seat=dead.seat,
                detail=detail,
            )
            row.summary = plural(row.at_least(4), "{n} hit", "{n} hits")
            hits += row.at_least(4)
        automatic_hits(play, key, Target(unit), hits, Arm("heart-of-woe", strength=3))
    section.summary = tr("The large template")


def _burst(play: Play, dead: Regiment) -> None:
    heart_of_woe(play, dead)
    play.conclude(tr("The Heart of Woe is spent"))


ACTIONS: dict[str, Action] = {"potion": drink, "heart-of-woe": settles("heart-of-woe", _burst)}
