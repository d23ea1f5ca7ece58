"""Fight, Shoot, and hits from anywhere else."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.effects import firing
from companion.rules.effects.conditions import If
from companion.rules.effects.matching import several
from companion.rules.effects.sources import sources
from companion.rules.effects.standing import right
from companion.rules.errors import CompanionError
from companion.rules.mordheim import order, setups, states, stats, stored, windows
from companion.rules.mordheim.arms import Arm, Hands
from companion.rules.mordheim.attack import AUTOMATIC, IMPOSSIBLE, Attack, Blow
from companion.rules.mordheim.blows import Blows, resists
from companion.rules.mordheim.combatant import Combatant
from companion.rules.mordheim.glossary import recognise, rule_id
from companion.rules.mordheim.setups import Aim, Melee, Setup, Shot
from companion.rules.mordheim.states import DOWN, STANDING, this_turn
from companion.rules.mordheim.testing import Test
from companion.rules.mordheim.vocabulary import moment_of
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
    "brace",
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
    if states.acting(table) != 1 - piece.seat or stats.rights(table, piece, "controlled"):
        return ""
    return tr("It is still {player}'s turn.", player=table.seats[1 - piece.seat].name)


def why_not_fight(table: Table, piece: Piece) -> str:
    struck = tr("{name} has struck this turn.", name=piece.name) * this_turn(table, piece, stored.STRUCK)
    return why_not_act(piece) or struck or stats.forbidden(table, piece, "fight")


def why_not_shoot(table: Table, piece: Piece) -> str:
    reasons = {
        stored.SHOT: tr("{name} has shot this turn.", name=piece.name),
        stored.CAST: tr("{name} has tried a spell this turn.", name=piece.name),
        stored.RAN: tr("{name} ran this turn.", name=piece.name),
        stored.FELL_SHORT: tr("{name} failed a charge this turn.", name=piece.name),
        stored.RALLIED: tr("{name} rallied this turn.", name=piece.name),
    }
    if piece.words(stored.FOES) and not why_not_act(piece):
        boons = (
            stats.holding(table, piece, arm, windows.SHOOTING, windows.ATTACK)
            for arm in stats.missiles(table, piece)
        )
        if any(right(each, "shoot-in-combat") for each in boons):
            return reasons[stored.SHOT] * this_turn(table, piece, stored.SHOT)
    engaged = tr("{name} is in close combat.", name=piece.name) if piece.words(stored.FOES) else ""
    done = next((reason for mark, reason in reasons.items() if this_turn(table, piece, mark)), "")
    return (
        out_of_turn(table, piece)
        or why_not_act(piece)
        or engaged
        or done
        or stats.forbidden(table, piece, "shoot")
    )


def pick_enemy(play: Play, question: str, key: Choice = stored.TARGET, but: Sequence[Piece] = ()) -> Piece:
    """Enter takes one whom he is known to be fighting, standing ones first."""
    piece = play.piece
    side = piece.seat if stats.rights(play.table, piece, "controlled") else 1 - piece.seat
    enemies = [e for e in states.in_state(play.table, side, *states.ON_TABLE) if e not in (piece, *but)]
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
    if _clash(play, piece, target):
        return
    play.section(tr("{a} strikes {b}"), a=piece, b=target)
    if why_not := why_not_fight(table, piece):
        play.warn(why_not)
    begin_shooting(play)
    how = _circumstances(play, piece, target)
    states.engage(table, piece, target)
    own = setups.striker(table, piece, target, how, play)
    quiet = Combatant(table, target, windows.DEFENDING, None)
    shares = _split(play, piece, target, setups.melee_setup(own, quiet, how), True)
    _mind_the_order(play, piece, target)
    missed = []
    for n, (enemy, dice) in enumerate(shares):
        if n:
            play.section(tr("{a} strikes {b}"), a=piece, b=enemy)
            how = replace(how, hated=stats.hates(table, piece, enemy))
        missed.append(_strike(play, f"{enemy.id}." if n else "", own, enemy, how, dice))
    states.did(table, piece, "fight", stored.STRUCK)
    if how.hands.pistols and piece.words(stored.FOES):
        piece.set(stored.PISTOL_USED, True)
    waiting = order.yet_to_strike(table, piece)
    play.select_next = waiting[0].id if waiting else ""
    # Two weapons take a die more than one, so their miss saves the Enter.
    thrown = stored.THROWN_TOGETHER.of("", "hit") in play.answers and missed == [True]
    rolls = [row for section in play.sections for row in section.rows]
    play.at_once = thrown and len(rolls) == 1 and not (play.offers or play.current.warnings)


def _clash(play: Play, piece: Piece, target: Piece) -> bool:
    """The rules that come before a combat's first blow. Returns whether they leave nothing to strike."""
    table = play.table
    for each in dict.fromkeys((*order.combat(table, piece), *order.combat(table, target))):
        moment = moment_of(table, each, play, f"combat.{each.id}.")
        if not this_turn(table, each, stored.CLASHED) and any(firing.candidates(moment, "combat")):
            states.engage(table, piece, target)
            states.mark_turn(table, each, stored.CLASHED)
            firing.fire(moment, "combat")
    felled = states.state(piece) != STANDING or states.state(target) not in states.ON_TABLE
    if play.lines and felled:
        play.label = tr("the start of the combat of {name}", name=piece.name)
    return bool(play.lines) and felled


def begin_shooting(play: Play) -> None:
    """The first shot, spell or blow of a turn ends what lasted until its Shooting phase."""
    play.table.end_effects(lambda effect: effect.until == states.THIS_SHOOTING)


def _hands(play: Play, key: Choice, label: str, piece: Piece, ways: list[Hands], hotkey: str) -> Hands:
    chosen = play.select(key, label, [Option(way.id, way.name) for way in ways], hotkey=hotkey)
    if chosen != ways[0].id:
        piece.set(stored.HANDS, chosen)
    return next(way for way in ways if way.id == chosen)


def _circumstances(play: Play, piece: Piece, target: Piece) -> Melee:
    """Only the toggles that could change this attack are shown, and the charge, which changes the order."""
    table = play.table
    usual = setups.usual_melee(table, piece, target)
    hands = _hands(play, stored.HANDS_CHOICE, "", piece, stats.ways_to_fight(table, piece), "W")
    charged = play.toggle(stored.CHARGED_TOGGLE, tr("Charged"), usual.charged, "C")
    hated, afraid, first = usual.hated, usual.afraid, charged or states.first_round(table, piece)
    if hated or stats.has(table, piece, "hatred"):
        hated = play.toggle(stored.HATED, tr("Hates him"), hated, "H")
    if afraid or (stats.has(table, target, "fear") and not stats.fearless(table, piece)):
        afraid = play.toggle(stored.AFRAID_TOGGLE, tr("Failed his Fear test"), afraid, "E")
    if hated or hands.has("heavy") or _minds_the_round(table, piece):
        first = play.toggle(stored.FIRST_ROUND, tr("First round"), first, "F")
    states.did(table, piece, "charge", stored.CHARGED, charged)
    return Melee(hands, charged, first, hated, afraid)


def _minds_the_round(table: Table, piece: Piece) -> bool:
    def minds(condition: If) -> bool:
        inner = (*condition.any, *several(condition.not_))
        return bool(condition.subject and "first-round" in condition.subject.is_) or any(map(minds, inner))

    moment = moment_of(table, piece)
    held = (each for topic in (windows.PROFILE, windows.ATTACK) for each in sources(moment, topic))
    return any(each.seat == piece.seat and minds(each.clause.if_) for each in held)


def _split(
    play: Play, piece: Piece, target: Piece, setup: Setup, engages: bool
) -> list[tuple[Piece, list[int] | None]]:
    """Each target with its dice for each weapon. The second weapon's attack is given out last."""
    table = play.table
    dice = [blow.dice for blow in setup.attack.blows]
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
            if engages:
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


def _share(setup: Setup, dice: list[int] | None) -> Setup:
    """What hampers him against this target has left him no more than its own blows."""
    parts = [
        (replace(aim, dice=aim.dice.becomes(count, tr("split"))), replace(blow, dice=count))
        for aim, blow, count in zip(setup.aims, setup.attack.blows, dice or (), strict=False)
        if count
    ]
    if not parts:
        return setup
    aims, blows = zip(*parts, strict=True)
    return replace(setup, attack=replace(setup.attack, blows=blows), aims=aims)


def _strike(play: Play, key: str, own: Combatant, target: Piece, how: Melee, dice: list[int] | None) -> bool:
    """Returns whether every die missed."""
    table, piece = play.table, own.piece
    if states.state(target) in DOWN and any(
        states.state(foe) == STANDING for foe in states.foes(table, piece)
    ):
        play.warn(tr("He is fighting a standing enemy, so he may not attack one who is down."))
    guards: dict[tuple[int, bool], Hands] = {}
    for way in stats.ways_to_fight(table, target):
        guards.setdefault((way.parries, way.guard == "shield"), way)
    usual = next(iter(guards))[0]
    if any(shield or tries not in (0, usual) for tries, shield in guards):
        _hands(play, stored.GUARD.of(key), tr("Target"), target, list(guards.values()), "G")
    setup = _share(setups.melee_setup(own, setups.attacked(own, how.hands.main, target, key), how), dice)
    attack = show(play, key, setup)
    if setup.tries and states.state(target) == STANDING:
        hint = tr("Once a phase, against the first enemy to hit him.")
        parries = play.toggle(stored.PARRIES.of(key), tr("Target parries"), bool(attack.parries), "P", hint)
        attack = replace(attack, parries=setup.tries * parries)
    if attack.finishes and attack.state == states.KNOCKED_DOWN:
        play.note(tr("He is knocked down: every attack hits, and one unsaved wound takes him out."))
    blows = Blows(play, key, piece, target, attack, "melee", setup)
    blows.strike(tr("{a} strikes {b}", a=piece.name, b=target.name))
    return blows.missed


def shoot(play: Play) -> None:
    table, piece = play.table, play.piece
    if not (missiles := stats.missiles(table, piece)):
        raise CompanionError(tr("{name} has no missile weapon.", name=piece.name))
    target = pick_enemy(play, tr("Who does {name} shoot?", name=piece.name))
    play.section(tr("{a} shoots {b}"), a=piece, b=target)
    options = [Option(arm.id, arm.name) for arm in missiles]
    chosen = play.select(stored.MISSILE_CHOICE, "", options, hotkey="W")
    held = next(arm for arm in missiles if arm.id == chosen)
    begin_shooting(play)
    boons = stats.holding(table, piece, held, windows.SHOOTING, windows.ATTACK)
    arm = stats.rearmed(held, boons)
    how = replace(
        _shot(play, piece, arm, stats.range_of(arm, boons), not right(boons, "ignore-cover")), arm=held
    )
    _mind_the_shot(play, piece, target, arm, bool(right(boons, "shoot-in-combat")))
    own = setups.shooter(table, piece, target, how, play)
    setup = setups.shot_setup(own, Combatant(table, target, windows.SHOT), how)
    arm, splits = setup.aims[0].arm, right(setup.aims[0].given, "split-shots")
    was_hidden = piece.flag(stored.HIDDEN)
    for n, (enemy, dice) in enumerate(
        _split(play, piece, target, setup, False) if splits else [(target, None)]
    ):
        if n:
            play.section(tr("{a} shoots {b}"), a=piece, b=enemy)
        _fire(play, f"{enemy.id}." if n else "", own, enemy, how, dice)
    piece.set(stored.MISSILE, arm.id)
    states.did(table, piece, "shoot", stored.SHOT)
    states.mark_turn(table, piece, stored.FIRED.of(arm.id))
    if "prepare-shot" in arm.rules - held.rules:
        states.mark_turn(table, piece, stored.LOADING.of(arm.id))
    if was_hidden and "stealthy" in arm.rules:
        _stay_hidden(play, piece, target)


def _fire(play: Play, key: str, own: Combatant, target: Piece, how: Shot, dice: list[int] | None) -> None:
    setup = _share(setups.shot_setup(own, setups.attacked(own, how.arm, target, key), how), dice)
    if "spell" in setup.aims[0].arm.rules:
        resisted = resists(play, target, own.piece)
        if "prevent" in resisted.outcome or resisted.values["dispelled"]:
            play.say(tr("The spell does nothing to {name}.", name=target.name))
            play.conclude(tr("No harm done"), target.name)
            return
    blows = Blows(play, key, own.piece, target, show(play, key, setup), "ranged", setup)
    blows.strike(tr("{a} shoots {b}", a=own.piece.name, b=target.name))


def _stay_hidden(play: Play, piece: Piece, target: Piece) -> None:
    awake = states.state(target) in (STANDING, states.FLEEING)
    seen = (
        awake and Test(play, target, "characteristic", stored.SPOTTING).characteristic("I", tr("Spotting"))[0]
    )
    piece.set(stored.HIDDEN, not seen or None)
    play.say(
        tr("{name} is spotted.", name=piece.name) if seen else tr("{name} stays hidden.", name=piece.name)
    )
    play.note(play.lines[-1])


def _mind_the_shot(play: Play, piece: Piece, target: Piece, arm: Arm, in_combat: bool) -> None:
    table, fired = play.table, stored.FIRED.of(arm.id)
    engaged = tr("{name} is in close combat.", name=piece.name) * bool(
        piece.words(stored.FOES) and not in_combat
    )
    if why_not := why_not_shoot(table, piece) or engaged:
        play.warn(why_not)
    his_foe = in_combat and target.id in piece.words(stored.FOES)
    if target.words(stored.FOES) and not (his_foe or is_light(table)):
        play.warn(tr("{name} is in close combat, and nobody may shoot into one.", name=target.name))
    if target.flag(stored.HIDDEN):
        play.warn(tr("{name} is hidden, and cannot be shot or charged.", name=target.name))
    if claws := next((each for each in warrior(piece.unit).arms if "cumbersome" in each.rules), None):
        play.warn(tr("With {weapon} he can use no other weapon.", weapon=claws.name))
    if not arm.rules & {"hand-to-hand", "thrown-weapon", "spell"} and stats.rights(table, piece, "one-hand"):
        play.warn(tr("He has the use of one hand only."))
    reloads = fired if "prepare-shot" in arm.rules else stored.LOADING.of(arm.id)
    if piece.count(reloads, -9) == table.count(stored.TURN) - 2 and not is_light(table):
        play.warn(tr("He fired it last turn, so it is still being loaded."))
    if "fire-once" in arm.rules and piece.has(fired):
        play.warn(tr("He has used it already in this battle."))


def _shot(play: Play, piece: Piece, arm: Arm, inches: Derived, minds_cover: bool) -> Shot:
    if arm.rules & {"spell", "automatic-hit"}:
        return Shot(arm)
    cover = minds_cover and play.toggle(stored.COVER, tr("In cover"), hotkey="C")
    if "thrown-weapon" in arm.rules:
        return Shot(arm, cover)
    hint = tr('Beyond {half}" of its {whole}".', half=f"{inches.value / 2:g}", whole=inches.value)
    far = play.toggle(stored.LONG_RANGE, tr("Over half range"), hint=hint * bool(inches.value))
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
    _suffer(play, setups.hits_setup(play, "", target, count, strength, armour), opening)


def fall(play: Play) -> None:
    target = play.piece
    play.section(tr("{b} falls"), b=target)
    play.note(tr("D3 hits with a Strength of the inches fallen, and no armour save."))
    falls(play, target, play.count(stored.STRENGTH, tr("Inches fallen"), 12))


def falls(play: Play, target: Piece, inches: int) -> None:
    opening = tr('{b} falls {n}"', b=target.name, n=inches)
    if inches <= stats.most(play.table, target, "soft-landing") > 0:
        passed, dice = Test(play, target, "characteristic", stored.LANDING).characteristic("I", tr("Landing"))
        if passed:
            play.say(tr("{fall}, and lands unhurt ({dice}).", fall=opening, dice=dice))
            play.conclude(tr("He lands unhurt"))
            return
    count = play.d3(stored.HITS_DICE, tr("Hits"))
    _suffer(play, setups.hits_setup(play, "", target, count, min(10, inches), armour=False), opening)


def injury_roll(play: Play) -> None:
    target = play.piece
    play.section(tr("An Injury roll for {b}"), b=target)
    setup = setups.hits_setup(play, "", target, 1, 3, armour=False)
    bonus = play.figure(stored.BONUS, tr("Added to the die"), 0, most=5)
    attack = replace(setup.attack, wounds_left=0, blows=(replace(setup.attack.blows[0], injury_bonus=bonus),))
    Blows(play, "", None, target, attack, "", setup).injure(tr("An Injury roll for {b}", b=target.name))
    target.set(stored.WOUNDS, 0)


def _suffer(play: Play, setup: Setup, opening: str) -> None:
    Blows(play, "", None, play.piece, show(play, "", setup), "", setup).strike(opening)


def show(play: Play, key: str, setup: Setup) -> Attack:
    """Put the figures and rules on show, and return the attack with what the players set by hand."""
    assert setup.target
    attack, named, seat = setup.attack, setup.attacker is not None, setup.target.piece.seat
    if attack.finishes and attack.state == states.STUNNED:
        return attack
    blows = tuple(
        _figures(play, f"{key}{n}.", aim, blow, named, seat)
        for n, (aim, blow) in enumerate(zip(setup.aims, attack.blows, strict=True))
    )
    for name in dict.fromkeys(name for aim in setup.aims for name in aim.arm.printed):
        if rule_id(name) not in _UNSEEN and (known := recognise(name)):
            play.tag(known.name, known.text)
    shown = {tag.name for tag in play.current.tags}
    play.current.tags += [tag for tag in setup.tags if tag.name not in shown]
    ward, critical = attack.ward, attack.critical
    if ward < IMPOSSIBLE:
        ward = play.figure(stored.WARD_ON.of(key), tr("Ward"), ward, "+", least=2, most=IMPOSSIBLE, seat=seat)
    if named and not critical:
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
