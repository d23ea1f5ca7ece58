"""The Shoot action: one sequence for each target, and what follows the last."""

from functools import partial

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.effects.moment import Party
from companion.rules.effects.running import another
from companion.rules.effects.standing import right
from companion.rules.kill_team import arms, dice, stored
from companion.rules.kill_team.activation import called_off, finish, perform, wind_up
from companion.rules.kill_team.combatant import SIDES, Combatant, end_sequence, gather, redirected
from companion.rules.kill_team.dice import MOST_DAMAGE, MOST_DICE, Attack, Defence, Pool
from companion.rules.kill_team.facts import ODDS, Shot, Underway, record
from companion.rules.kill_team.harm import Harm, change, inflict, stun
from companion.rules.kill_team.operative import named, standing, starting_wounds, weapon_rules, wounds
from companion.rules.kill_team.sight import Sight, ask_sight, judged, under_rules
from companion.rules.kill_team.stats import apl, has_right, on_card
from companion.rules.kill_team.throw import Throw, accurate_dice, attack_throw, hits_in, quieten, saves_in
from companion.rules.kill_team.weapon_rules import WeaponRule
from companion.rules.playing.play import Play
from companion.rules.playing.table import Effect, Piece
from companion.rules.showing.panel import Option
from companion.rules.words import listed, tr


def shoot(play: Play) -> None:
    table, piece = play.table, play.piece
    enemies, aimed = standing(table, 1 - piece.seat), table.find(str(play.answers.get(stored.TARGET)))
    play.section(tr("{a} shoots {b}"), a=piece, b=aimed or "…")
    if (weapon := _take_up(play, piece)) is None:
        return
    if not enemies:
        play.conclude(tr("There is nobody left to shoot."))
        wind_up(play)
        return
    aims = on_card(table, piece, weapon, "shooting").boons
    if right(aims, "targets-friends"):
        enemies = [each for each in standing(table) if each is not piece]
    target = piece
    if not right(aims, "self-target"):
        target = play.pick(stored.TARGET, tr("Who is the target?"), enemies, seat=piece.seat)
    shooter = Combatant(play, piece, "shooting", weapon)
    shots = [AtTarget(shooter, redirected(shooter, target, "shot"), None)]
    shots[0].resolve()
    while further := _further_target(shots):
        play.offers[:] = [replace(offer, listed=False) for offer in play.offers]
        play.section(tr("{a} also shoots {b}"), a=piece, b=further)
        again = Combatant(play, piece, "shooting", weapon, f"{further.id}.")
        again.taken, again.injured = shooter.taken, shooter.injured
        shots.append(AtTarget(again, further, shots[0]))
        shots[-1].resolve()
    after = _hot(shooter, shots[0].attack)
    if shooter.has("no-retaliation"):
        table.begin_effect(
            Effect(tr("Cannot retaliate"), piece.id, "activation", data={stored.NO_DICE: True})
        )
    finish(play, piece, "shoot")
    piece.set(stored.HAS_SHOT, True)
    piece.set(stored.GUARD, None)
    wind_up(play)
    play.label = tr("{a} shoots {b}", a=piece.name, b=listed(shot.target.piece.name for shot in shots))
    _conclude(play, shots, after)


def _take_up(play: Play, piece: Piece) -> Weapon | None:
    weapon = arms.pick_weapon(play, piece, "ranged", stored.WEAPON, "W")
    silent = weapon and any(rule.id == "silent" for rule in weapon_rules(piece.unit, weapon)[0])
    problem = arms.why_not_weapon(play.table, piece, weapon) if weapon else ""
    perform(play, piece, "shoot", needs_engage=not silent, weapon=weapon)
    if called_off(play, piece):
        return None
    unarmed = (
        not any(each.kind == "ranged" for each in piece.unit.weapons) and stored.WEAPON not in play.answers
    )
    granted = arms.granted_weapon(arms.arming(play.table, piece, "shooting", play), "ranged", unarmed)
    weapon = granted or weapon or arms.stand_in(play, piece, ranged=True)
    arms.use_weapon(play, piece, weapon, "" if granted else problem)
    return weapon


def _rule(shooter: Combatant, rule_id: str) -> WeaponRule | None:
    return max((r for r in shooter.rules if r.id == rule_id), key=lambda r: r.x, default=None)


def _further_target(shots: list["AtTarget"]) -> Piece | None:
    shooter = shots[0].shooter
    play, blast, torrent = shooter.play, _rule(shooter, "blast"), _rule(shooter, "torrent")
    capped = right(shooter.boons, "targets")
    if capped and not blast and len(shots) >= max(shooter.degree("targets")):
        return None
    if blast:
        name, who = blast.name, tr("compulsory for anyone in reach")
    elif torrent and torrent.x:
        name, who = torrent.name, tr("a valid one, in reach of the first")
    elif capped:
        name, who = capped[0].name, tr("any valid target")
    else:
        return None
    done = {shot.target.piece.id for shot in shots}
    side = None if blast or shooter.has("targets-friends") else 1 - shooter.piece.seat
    among = [p for p in standing(play.table, side) if p.id not in done]
    label, seat = tr("{rule}: another target", rule=name), shooter.piece.seat
    if not among or not another(play, stored.MORE.of(len(shots)), label, who, seat):
        return None
    return play.pick(stored.FURTHER_TARGET.of(len(shots)), tr("Who else is shot?"), among, seat=seat)


def _hot(shooter: Combatant, attack: Attack) -> str:
    if not _rule(shooter, "hot"):
        return ""
    play, piece = shooter.play, shooter.piece
    face = play.die(stored.HOT, "Hot", piece.seat, tr("safe on {hit}+", hit=attack.hit))
    if face >= attack.hit:
        play.current.rows[-1].summary = tr("no harm")
        play.say(tr("Hot: a {face} does no harm.", face=face))
        return ""
    play.current.rows[-1].summary = tr("{n} damage", n=2 * face)
    return inflict(play, shooter.party, 2 * face, tr("Hot, on a {face}", face=face), None, "hot.")


def _conclude(play: Play, shots: list["AtTarget"], after: str) -> None:
    if len(shots) == 1:
        headline, details = shots[0].change.capitalize(), [shots[0].working]
    else:
        headline = tr("{n} targets", n=len(shots))
        details = [f"{shot.target.piece.name}: {shot.change}" for shot in shots]
    details += [line.rstrip(".") for shot in shots for line in shot.extras]
    total = str(sum(shot.damage for shot in shots))
    play.conclude(headline, " · ".join(filter(None, (*details, after))), total, tr("damage"))


class AtTarget:
    """The sequence against one target. Making it shows its figures, and `resolve` plays it."""

    def __init__(self, shooter: Combatant, piece: Piece, primary: "AtTarget | None") -> None:
        play, key = shooter.play, shooter.key
        self.play, self.key, self.shooter = play, key, shooter
        self.target = target = Combatant(play, piece, "shot", None, f"{key}their.")
        shooter.faces(target)
        self.before = wounds(piece)
        self._first_offer = len(play.offers) if primary else 0
        blasted = primary is not None and _rule(primary.shooter, "blast") is not None
        self.sight: Sight = primary.sight if primary and blasted else Sight(False, False, 0, False)
        if not blasted and piece is not shooter.piece:
            self.sight = ask_sight(shooter)
        seen = {
            "in-cover": self.sight.cover,
            "obscured": self.sight.obscured,
            "further-target": bool(primary),
        }
        target.party.states |= seen
        if not primary:
            shooter.open()
        target.open()
        gather((shooter, target))
        shooter.rules += self.sight.gains(piece)
        self.sight = under_rules(self.sight, target)
        if blasted:
            play.note(tr("Blast: it is in cover or obscured exactly as the first target is."))
        else:
            self.sight = judged(self.sight, shooter, target)
        self.attack = self.sight.dulled(shooter.attack())
        target.tag_rules()
        self.defence = self._defence()
        self.facts = Underway(self.shot(), (shooter.piece.id, piece.id))
        play.facts[ODDS], play.facts[SIDES] = self.facts, (shooter, target)
        self.damage, self.hits, self.saves, self.hurt_by = 0, Pool(), Pool(), Pool()
        self.working = self.told = self.change = ""
        self.extras: list[str] = []

    def _defence(self) -> Defence:
        play, target, piece = self.play, self.target, self.target.piece
        now, at_most = target.modifiers(), None
        if self.shooter.has("saves-on-apl"):
            most = apl(play.table, piece)
            at_most = play.figure(stored.APL.of(self.key), tr("Saves up to"), most, most=5, seat=piece.seat)
            save = now.save(piece.unit).value
        else:
            save = play.figure(
                stored.SAVE.of(self.key), "Save", now.save(piece.unit), "+", least=2, most=6, seat=piece.seat
            )
        self._pool = now.on(dice.DEFENCE_DICE, "Defence").within(0, MOST_DICE)
        pool = self._defence_dice(self.attack.piercing, "Piercing")
        return Defence(
            save,
            wounds(piece),
            self.sight.cover,
            self.sight.obscured,
            self.sight.improved or target.has("better-cover"),
            pool,
            target.defence_rerolls(),
            target.has("keep-fail"),
            target.has("ignore-normal"),
            at_most,
            now.on(6, "Critical Save").within(2, 7).value,
            sum(target.degree("more-cover")),
            target.has("critical-cover"),
            sum(target.degree("kept-save")),
        )

    def _defence_dice(self, pierced: int, rule: str) -> int:
        """Shows as many as the defender really has, and returns the number before Piercing."""
        key, left = (
            stored.POOL.of(self.key),
            self._pool.plus(-pierced, f"{rule} {pierced}").within(0, MOST_DICE),
        )
        had = self.play.figure(key, tr("Defence dice"), left, most=MOST_DICE, seat=self.target.piece.seat)
        figures = self.play.current.figures
        figures[:] = {figure.key: figure for figure in figures}.values()
        return self._pool.value if had == left.value else had + pierced

    def shot(self) -> Shot:
        starting = starting_wounds(self.target.piece.unit)
        beyond = [rule.name for rule in self.shooter.rules if rule.id == "hot" or rule.reach]
        left_out = (*self.shooter.left_out, *self.target.left_out, *beyond)
        return Shot(self.attack, self.defence, starting, tuple(dict.fromkeys(left_out)))

    def resolve(self) -> None:
        play, piece, shooter = self.play, self.target.piece, self.shooter
        setup = self.facts.setup
        if play.depth == "damage":
            self._by_damage()
        else:
            self._by_dice()
        said, stood = len(play.lines), wounds(piece) > 0
        harm = Harm(play, self.target.party, shooter.party, self.target.key, self.key, attack=True)
        self.damage = harm.deal(self.damage)
        lost = harm.lost
        self.facts.setup, self.facts.dealt = self.shot(), (lost, 0)
        if self.defence.wounds:
            play.record(record(setup, shooter.piece.seat, (lost, 0)))
        self.change = change(piece, self.before)
        play.current.summary = tr("{n} damage: {change}", n=self.damage, change=self.change)
        assert shooter.weapon
        names = {"a": named(play.table, shooter.piece), "b": named(play.table, piece)}
        line = tr("{a} shoots {b} with {weapon}", weapon=shooter.weapon.name, **names)
        play.lines.insert(said, f"{line}{self.told}. {play.current.summary}.")
        if self.attack.stun and self.hits.criticals and wounds(piece):
            stun(play, piece)
            self.change += ", " + tr("stunned")
        said = len(play.lines)
        harm.follow(stood)
        self._splash()
        end_sequence((shooter, self.target), (lost, 0), (self.hurt_by, Pool()), (self.hits, self.saves))
        self.extras = play.lines[said:]

    def _by_damage(self) -> None:
        play, attack = self.play, self.attack
        if attack.stun or any(rule.reach for rule in self.shooter.rules):
            options = [Option(str(n), str(n)) for n in range(attack.dice + 1)]
            self.hits = Pool(
                int(play.select(stored.CRITICALS.of(self.key), tr("Criticals"), options, hotkey="K"))
            )
        self.target.remind_of_dice_rules()
        self.shooter.remind_of_dice_rules()
        most = dice.most_damage(attack, self.defence.wounds)
        self.damage = play.count(
            stored.TOTAL.of(self.key), tr("Damage dealt"), most, seat=self.shooter.piece.seat
        )
        self.hurt_by = Pool(self.hits.criticals, int(not self.hits.criticals)) if self.damage else Pool()

    def _by_dice(self) -> None:
        play, shooter = self.play, self.shooter
        throw = attack_throw(
            shooter, self.facts, self.attack, accurate_dice(shooter, self.attack), tr("Attack")
        )
        quieten(play, self._first_offer)
        throw.reroll()
        self.attack, self.hits = throw.retain(self.attack, self.defence.obscured)
        self.told = tr(": attack {dice}", dice=throw.told)
        self.facts.setup = self.shot()
        through = self._defend(throw) if self.hits.size else Pool()
        attack, ignored = self.attack, self.defence.ignore_normal
        parts = [f"Devastating {attack.devastating}"] * (self.hits.criticals if attack.devastating else 0)
        each = [(True, attack.critical)] * through.criticals + [(False, attack.normal)] * (
            through.normals - ignored
        )
        dealt = [
            (
                critical,
                self.target.die_damage(
                    amount, critical, f".{'c' if critical else 'n'}{n - through.criticals * (not critical)}"
                ),
            )
            for n, (critical, amount) in enumerate(each)
        ]
        parts += [tr("critical {n}", n=n) if critical else tr("hit {n}", n=n) for critical, n in dealt]
        self.working = " + ".join(parts) or tr("nothing gets through")
        from_dice = sum(n for _, n in dealt)
        total = from_dice + attack.devastating * self.hits.criticals
        self.damage = play.figure(
            stored.DAMAGE.of(self.key), tr("Total"), total, most=max(total, MOST_DAMAGE)
        )
        hurting = [critical for critical, n in dealt if n and self.damage]
        self.hurt_by = Pool(hurting.count(True), hurting.count(False))
        if self.damage != total:
            self.working = tr("set by hand")

    def _defend(self, attack_roll: Throw) -> Pool:
        play, target, attack = self.play, self.target, self.attack
        if self.hits.criticals and attack.piercing_crits > attack.piercing:
            self.defence = replace(
                self.defence, dice=self._defence_dice(attack.piercing_crits, "Piercing Crits")
            )
        defence = self.defence
        count = dice.defence_dice(attack, defence, self.hits)
        ways = dice.cover_saves(attack, defence, count)
        cover = ways[0]
        if len(ways) > (1 if defence.improved_cover else 2):
            options = [Option(str(n), saves_in(way)) for n, way in enumerate(ways)]
            cover = ways[
                int(play.select(stored.COVER_SAVE.of(self.key), tr("Cover gives"), options, hotkey="G"))
            ]
        throw = Throw(
            target, self.facts, partial(dice.classify_save, defence=defence), defence.rerolls, cover
        )
        notes = [tr("{n} fewer: Piercing", n=defence.dice - count)] * (count < defence.dice)
        notes += [tr("no cover save: Saturate")] * (defence.cover and attack.saturate)
        throw.throw(tr("Defence"), ", ".join(notes), count - cover.size)
        if count > cover.size:
            quieten(play, self._first_offer)
        throw.reroll()
        if throw.roll.fails >= 2 and (rescue := target.uses_rule("keep-fail", tr("one more save"))):
            self.defence = replace(defence, keep_fail=True)
            throw.keep_fail(rescue)
        kept = dice.saves_kept(self.defence, throw.roll, cover)
        saves = self.saves = throw.facts.pool = throw.keep(kept, self.hits, attack_roll.shown)
        self.told += tr("; defence {dice}", dice=throw.told)
        hits = attack_roll.suffer(self.hits, throw)
        through = self._allocate(hits, saves)
        stopped = Pool(hits.criticals - through.criticals, hits.normals - through.normals)
        throw.row.summary = saves_in(saves)
        throw.row.note = tr("stopping {hits}", hits=hits_in(stopped)) if saves.size else ""
        return through

    def _allocate(self, hits: Pool, saves: Pool) -> Pool:
        """The least damage, unless the defender wants otherwise."""
        attack, ways = self.attack, dice.allocations(hits, saves)
        ignore = tr("ignore {n} damage", n=attack.normal)
        shielded = any(way.normals for way in ways) and bool(self.target.uses_rule("ignore-normal", ignore))
        best = through = dice.allocate(attack, hits, saves, shielded)
        for way in ways:
            label = tr("Let {hits} through instead", hits=hits_in(way))
            damage = dice.damage_of(attack, way, shielded) + attack.devastating * self.hits.criticals
            key, detail = stored.THROUGH.of(self.key, way.criticals, way.normals), tr("{n} damage", n=damage)
            if way != best and self.play.offer(key, label, detail, seat=self.target.piece.seat):
                through = way
        self.defence = replace(self.defence, ignore_normal=shielded and through.normals > 0)
        return through

    def _splash(self) -> None:
        """Devastating with a distance also strikes those around the target."""
        play, shooter = self.play, self.shooter
        rule = next((rule for rule in shooter.rules if rule.reach), None)
        struck = [self.target.piece.id]
        spared = [p.id for p in standing(play.table) if rule and has_right(play.table, p, "no-splash")]
        while (
            rule
            and self.hits.criticals
            and (among := [p for p in standing(play.table) if p.id not in (*struck, *spared)])
        ):
            key, damage = stored.SPLASH.of(self.key, len(struck)), rule.x * self.hits.criticals
            label, detail = tr("{rule}: someone near", rule=rule.name), tr("{n} damage", n=damage)
            if not another(play, key, label, detail, shooter.piece.seat, "N"):
                return
            victim = play.pick(stored.SPLASHED.of(key), tr("Who else is near the target?"), among)
            struck.append(victim.id)
            inflict(play, Party(victim), damage, rule.name, shooter.party, f"{key}.")
