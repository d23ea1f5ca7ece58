"""Fight, Shoot, and hits from anywhere else."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.errors import CompanionError
from companion.rules.mordheim import order, setups, states, stored
from companion.rules.mordheim.arms import Arm, Hands
from companion.rules.mordheim.attack import AUTOMATIC, IMPOSSIBLE, Attack, Blow
from companion.rules.mordheim.blows import Blows
from companion.rules.mordheim.glossary import recognise, rule_id
from companion.rules.mordheim.setups import Aim, Melee, Setup, Shot
from companion.rules.mordheim.states import DOWN, STANDING, this_turn
from companion.rules.mordheim.warrior import warrior
from companion.rules.playing.derived import Derived
from companion.rules.playing.light import is_light
from companion.rules.playing.names import Choice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr

# Weapon rules that change nothing about an attack once the weapon is chosen.
_UNSEEN = (
    "climb",
    "cumbersome",
    "difficult-to-use",
    "parry",
    "parry-re-roll",
    "prepare-shot",
    "two-handed",
    "unwieldy",
)


def why_not_act(piece: Piece) -> str:
    if states.state(piece) != STANDING:
        return tr("{name}: {state}.", name=piece.name, state=states.state_name(states.state(piece)).lower())
    return tr("{name} failed his Stupidity test.", name=piece.name) if piece.flag(stored.STUPID) else ""


def out_of_turn(table: Table, piece: Piece) -> str:
    """Most likely nobody ended the turn, so this player's Recovery and tests have been missed."""
    if states.acting(table) != 1 - piece.seat:
        return ""
    return tr("It is still {player}'s turn.", player=table.seats[1 - piece.seat].name)


def why_not_fight(table: Table, piece: Piece) -> str:
    struck = this_turn(table, piece, stored.STRUCK)
    return why_not_act(piece) or (tr("{name} has struck this turn.", name=piece.name) if struck else "")


def why_not_shoot(table: Table, piece: Piece) -> str:
    reasons = {
        stored.SHOT: tr("{name} has shot this turn.", name=piece.name),
        stored.RAN: tr("{name} ran this turn.", name=piece.name),
        stored.FELL_SHORT: tr("{name} failed a charge this turn.", name=piece.name),
        stored.RALLIED: tr("{name} rallied this turn.", name=piece.name),
    }
    engaged = tr("{name} is in close combat.", name=piece.name) if piece.words(stored.FOES) else ""
    done = next((reason for mark, reason in reasons.items() if this_turn(table, piece, mark)), "")
    return out_of_turn(table, piece) or why_not_act(piece) or engaged or done


def pick_enemy(play: Play, question: str, key: Choice = stored.TARGET, but: Sequence[Piece] = ()) -> Piece:
    """Enter takes one whom he is known to be fighting, standing ones first."""
    piece = play.piece
    enemies = [enemy for enemy in states.enemies(play.table, piece) if enemy not in but]
    if not enemies:
        raise CompanionError(tr("No enemy is left on the table."))
    known = sorted(
        (e for e in enemies if e.id in piece.words(stored.FOES)), key=lambda e: states.state(e) in DOWN
    )
    play.involved.append(piece.id)
    return play.pick(key, question, enemies, known[0].id if known else "", piece.seat)


def fight(play: Play) -> None:
    table, piece = play.table, play.piece
    target = pick_enemy(play, tr("Who does {name} strike?", name=piece.name))
    play.section(tr("{a} strikes {b}"), a=piece, b=target)
    if why_not := why_not_fight(table, piece):
        play.warn(why_not)
    how = _circumstances(play, piece, target)
    shares = _split(play, piece, target, how)
    _mind_the_order(play, piece, target)
    for n, (enemy, dice) in enumerate(shares):
        if n:
            play.section(tr("{a} strikes {b}"), a=piece, b=enemy)
            how = replace(how, hated=setups.hates(table, piece, enemy))
        _strike(play, f"{enemy.id}." if n else "", piece, enemy, how, dice)
    states.mark_turn(table, piece, stored.STRUCK)
    if how.hands.second and "hand-to-hand" in how.hands.second.rules and piece.words(stored.FOES):
        piece.set(stored.PISTOL_USED, True)
    waiting = order.yet_to_strike(table, piece)
    play.select_next = waiting[0].id if waiting else ""


def _hands(play: Play, key: Choice, label: str, piece: Piece, ways: list[Hands], hotkey: str) -> Hands:
    chosen = play.select(key, label, [Option(way.id, way.name) for way in ways], hotkey=hotkey)
    if chosen != ways[0].id:
        piece.set(stored.HANDS, chosen)
    return next(way for way in ways if way.id == chosen)


def _circumstances(play: Play, piece: Piece, target: Piece) -> Melee:
    """Only the toggles that could change this attack are shown, and the charge, which changes the order."""
    table, fighter = play.table, warrior(piece.unit)
    usual = setups.usual_melee(table, piece, target)
    hands = _hands(play, stored.HANDS_CHOICE, "", piece, states.ways_to_fight(piece), "W")
    charged = play.toggle(stored.CHARGED_TOGGLE, tr("Charged"), usual.charged, "C")
    hated, afraid, first = usual.hated, usual.afraid, charged or states.first_round(table, piece)
    if hated or "hatred" in fighter.rules:
        hated = play.toggle(stored.HATED, tr("Hates him"), hated, "H")
    if afraid or ("fear" in warrior(target.unit).rules and not fighter.fearless):
        afraid = play.toggle(stored.AFRAID_TOGGLE, tr("Failed his Fear test"), afraid, "E")
    if hated or hands.has("heavy") or any(a.when == "first-round" for _, a in fighter.abilities):
        first = play.toggle(stored.FIRST_ROUND, tr("First round"), first, "F")
    states.mark_turn(table, piece, stored.CHARGED, charged)
    return Melee(hands, charged, first, hated, afraid)


def _split(play: Play, piece: Piece, target: Piece, how: Melee) -> list[tuple[Piece, list[int] | None]]:
    """Each target with its dice for each weapon. The second weapon's attack is given out last."""
    table = play.table
    states.engage(table, piece, target)
    dice = [blow.dice for blow in setups.melee_setup(table, piece, target, how).attack.blows]
    spare = [place for place, count in enumerate(dice) for _ in range(count)]
    others = len(states.enemies(table, piece)) - 1
    if len(spare) < 2 or not others or not play.toggle(stored.SPLIT, tr("Split attacks"), hotkey="S"):
        return [(target, None)]
    shares: list[tuple[Piece, list[int] | None]] = []
    while spare:
        if shares:
            question = plural(len(spare), "Who takes the last attack?", "Who takes the other {n} attacks?")
            target = pick_enemy(
                play, question, stored.FURTHER_TARGET.of(len(shares)), [enemy for enemy, _ in shares]
            )
            states.engage(table, piece, target)
        most = count = len(spare) - (not shares)
        if most > 1 and len(shares) < others:
            options = [Option(str(n), str(n)) for n in range(1, most + 1)]
            question = tr("How many attacks go at {name}?", name=target.name)
            count = int(play.choose(stored.SHARE.of(len(shares)), question, options, str(most), piece.seat))
        shares.append((target, [spare[:count].count(place) for place in range(len(dice))]))
        del spare[:count]
    return shares


def _mind_the_order(play: Play, piece: Piece, target: Piece) -> None:
    table = play.table
    if (ahead := order.ahead_of(table, piece)) and not is_light(table):
        text = tr("{foe} ({why}) strikes before him ({own}).")
        play.warn(
            text.format(foe=ahead[0].name, why=order.reason(table, ahead[0]), own=order.reason(table, piece))
        )
    elif order.ties_with(table, piece, target):
        play.note(tr("Both have {why}: a roll-off says who strikes first.", why=order.reason(table, piece)))


def _strike(play: Play, key: str, piece: Piece, target: Piece, how: Melee, dice: list[int] | None) -> None:
    table = play.table
    if states.state(target) in DOWN and any(
        states.state(foe) == STANDING for foe in states.foes(table, piece)
    ):
        play.warn(tr("He is fighting a standing enemy, so he may not attack one who is down."))
    guards: dict[tuple[int, bool], Hands] = {}
    for way in states.ways_to_fight(target):
        guards.setdefault((way.parries, way.guard == "shield"), way)
    usual = next(iter(guards))[0]
    if any(shield or tries not in (0, usual) for tries, shield in guards):
        _hands(play, stored.GUARD.of(key), tr("Target"), target, list(guards.values()), "G")
    setup = setups.melee_setup(table, piece, target, how)
    if dice:
        parts = [
            (replace(aim, dice=aim.dice.becomes(count, tr("split"))), replace(blow, dice=count))
            for aim, blow, count in zip(setup.aims, setup.attack.blows, dice, strict=True)
            if count
        ]
        setup = Setup(replace(setup.attack, blows=tuple(b for _, b in parts)), tuple(a for a, _ in parts))
    attack = show(play, key, piece, target, setup)
    if (tries := states.ways_to_fight(target)[0].parries) and states.state(target) == STANDING:
        hint = tr("Once a phase, against the first enemy to hit him.")
        parries = play.toggle(stored.PARRIES.of(key), tr("Target parries"), bool(attack.parries), "P", hint)
        attack = replace(attack, parries=tries * parries)
    if attack.finishes and attack.state == states.KNOCKED_DOWN:
        play.note(tr("He is knocked down: every attack hits, and one unsaved wound takes him out."))
    opening = tr("{a} strikes {b}", a=piece.name, b=target.name)
    Blows(play, key, piece, target, attack, "melee").strike(opening)


def shoot(play: Play) -> None:
    table, piece = play.table, play.piece
    if not (missiles := setups.usual_missiles(piece)):
        raise CompanionError(tr("{name} has no missile weapon.", name=piece.name))
    target = pick_enemy(play, tr("Who does {name} shoot?", name=piece.name))
    play.section(tr("{a} shoots {b}"), a=piece, b=target)
    chosen = play.select(
        stored.MISSILE_CHOICE, "", [Option(arm.id, arm.name) for arm in missiles], hotkey="W"
    )
    arm = next(arm for arm in missiles if arm.id == chosen)
    how = _shot(play, piece, arm)
    if why_not := why_not_shoot(table, piece):
        play.warn(why_not)
    if target.words(stored.FOES) and not is_light(table):
        play.warn(tr("{name} is in close combat, and nobody may shoot into one.", name=target.name))
    if claws := next((each for each in warrior(piece.unit).arms if "cumbersome" in each.rules), None):
        play.warn(tr("With {weapon} he can use no other weapon.", weapon=claws.name))
    needs_both = not arm.rules & {"hand-to-hand", "thrown-weapon"}
    if needs_both and any(ability.one_handed for _, ability in warrior(piece.unit).abilities):
        play.warn(tr("He has the use of one hand only."))
    if (
        "prepare-shot" in arm.rules
        and not is_light(table)
        and piece.count(stored.FIRED.of(arm.id), -9) == table.count(stored.TURN) - 2
    ):
        play.warn(tr("He fired it last turn, so it is still being loaded."))
    attack = show(play, "", piece, target, setups.shot_setup(table, piece, target, how))
    opening = tr("{a} shoots {b}", a=piece.name, b=target.name)
    Blows(play, "", piece, target, attack, "ranged").strike(opening)
    piece.set(stored.MISSILE, arm.id)
    for mark in (stored.SHOT, stored.FIRED.of(arm.id)):
        states.mark_turn(table, piece, mark)


def _shot(play: Play, piece: Piece, arm: Arm) -> Shot:
    cover = play.toggle(stored.COVER, tr("In cover"), hotkey="C")
    if "thrown-weapon" in arm.rules:
        return Shot(arm, cover)
    far = play.toggle(stored.LONG_RANGE, tr("Over half range"), hotkey="L")
    hint = tr("Standing up and turning do not count.")
    moved = play.toggle(stored.MOVED, tr("Moved"), this_turn(play.table, piece, stored.RAN), "M", hint)
    if moved and "move-or-fire" in arm.rules:
        play.warn(tr("{weapon}: he cannot move and fire.", weapon=arm.name))
    twice = "fire-twice-at-half-range" in arm.rules and not (far or moved)
    return Shot(arm, cover, far, moved, twice and play.toggle(stored.TWICE, tr("Two shots"), hotkey="T"))


def hits(play: Play) -> None:
    target = play.piece
    play.section(tr("{b} takes hits"), b=target)
    armour = play.toggle(stored.ARMOUR, tr("Armour saves"), True, "A")
    count = play.count(stored.HITS, tr("How many hits?"), 30, 1)
    strength = play.count(stored.STRENGTH, tr("At what Strength?"), 10, 3)
    opening = plural(count, "{b} takes {n} S{s} hit", "{b} takes {n} S{s} hits", b=target.name, s=strength)
    _suffer(play, setups.hits_setup(play.table, target, count, strength, armour), opening)


def fall(play: Play) -> None:
    target = play.piece
    play.section(tr("{b} falls"), b=target)
    play.note(tr("D3 hits with a Strength of the inches fallen, and no armour save."))
    strength = play.count(stored.STRENGTH, tr("Inches fallen"), 10)
    count = play.d3(stored.HITS_DICE, tr("Hits"))
    opening = tr('{b} falls {n}"', b=target.name, n=strength)
    _suffer(play, setups.hits_setup(play.table, target, count, strength, armour=False), opening)


def injury_roll(play: Play) -> None:
    target = play.piece
    play.section(tr("An Injury roll for {b}"), b=target)
    attack = setups.hits_setup(play.table, target, 1, 3, armour=False).attack
    bonus = play.figure(stored.BONUS, tr("Added to the die"), 0, most=5)
    attack = replace(attack, wounds_left=0, blows=(replace(attack.blows[0], injury_bonus=bonus),))
    Blows(play, "", None, target, attack).injure(tr("An Injury roll for {b}", b=target.name))
    target.set(stored.WOUNDS, 0)


def _suffer(play: Play, setup: Setup, opening: str) -> None:
    Blows(play, "", None, play.piece, show(play, "", None, play.piece, setup)).strike(opening)


def show(play: Play, key: str, attacker: Piece | None, target: Piece, setup: Setup) -> Attack:
    """Put the figures and rules on show, and return the attack with what the players set by hand."""
    attack = setup.attack
    if attack.finishes and attack.state == states.STUNNED:
        return attack
    named = attacker is not None
    blows = tuple(
        _figures(play, f"{key}{n}.", aim, blow, named, target.seat)
        for n, (aim, blow) in enumerate(zip(setup.aims, attack.blows, strict=True))
    )
    for name in (name for aim in setup.aims for name in aim.arm.printed):
        if rule_id(name) not in _UNSEEN and (known := recognise(name)):
            play.tag(known.name, known.text)
    arms = [aim.arm for aim in setup.aims]
    for rule in (*(setups.not_applied(attacker, arms) if attacker else ()), *setups.not_applied(target)):
        play.tag(rule.name, rule.text, applied=False)
    ward, critical = attack.ward, attack.critical
    if ward < IMPOSSIBLE:
        ward = play.figure(
            stored.WARD_ON.of(key), tr("Ward"), ward, "+", least=2, most=IMPOSSIBLE, seat=target.seat
        )
    if attacker and not critical:
        hint = tr("He has caused his one critical hit of this phase.")
        critical = play.toggle(stored.MAY_CRITICAL.of(key), tr("Another critical"), hint=hint)
    return replace(attack, blows=blows, ward=ward, critical=critical)


def _figures(play: Play, key: str, aim: Aim, blow: Blow, named: bool, defender: int) -> Blow:
    def score(name: str, label: str, value: Derived, most: int, never: str, seat: int | None = None) -> int:
        chosen = play.figure(stored.NEEDED.of(key, name), label, value, "+", least=2, most=most, seat=seat)
        figure = play.current.figures[-1]
        working = figure.working.replace(f"{IMPOSSIBLE}+", tr("none")) if seat is not None else figure.working
        text = never if chosen == IMPOSSIBLE and never else figure.text
        play.current.figures[-1] = replace(figure, text=text, working=working)
        return chosen

    if named:
        blow = replace(blow, dice=play.figure(stored.DICE.of(key), f"{aim.arm.name} ×", aim.dice, most=40))
    if blow.hit != AUTOMATIC:
        blow = setups.needing(play.table, blow, score("hit", tr("Hit"), aim.hit, 12, ""))
    wound = score("wound", tr("Wound"), aim.wound, IMPOSSIBLE, tr("never"))
    return replace(
        blow, wound=wound, save=score("save", tr("Save"), aim.save, IMPOSSIBLE, tr("none"), defender)
    )
