"""One side of a Shoot or a Fight: its weapon, the rules that hold for it, and those on offer."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.activation import action_name, active, count_as_done, inches
from companion.rules.kill_team.arms import family
from companion.rules.kill_team.dice import MOST_DAMAGE, MOST_DICE, Attack, Rerolls, attack_with
from companion.rules.kill_team.harm import give_token, has_token, rolled_damage, wound
from companion.rules.kill_team.operative import (
    Held,
    Modifiers,
    in_force,
    injured,
    is_in,
    named,
    own_rule,
    rules_of,
    standing,
    weapon_rules,
    wounds,
)
from companion.rules.kill_team.vocabulary import Role, RuleEffect, ignored_by
from companion.rules.kill_team.weapon_rules import WeaponRule, read_rules
from companion.rules.playing.derived import Derived
from companion.rules.playing.names import Fact, Family, Number
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Option
from companion.rules.words import slug, tr


class Combatant:
    """It is made before any damage lands, so that injury in mid-action changes no stat."""

    def __init__(
        self, play: Play, piece: Piece, role: Role, enemy: Piece, weapon: Weapon | None, key: str = ""
    ) -> None:
        self.play, self.piece, self.role, self.enemy, self.weapon = play, piece, role, enemy, weapon
        self.key = key  # starts the key of each of its answers
        self.injured = injured(piece)
        self.printed, self.own = weapon_rules(piece.unit, weapon) if weapon else ([], [])
        self.taken: list[Held] = []  # optional rules used for this attack
        self.holding: list[Held] = []  # all that applies to it, once gathered
        self.rules: list[WeaponRule] = list(self.printed)
        self.left_out: list[str] = []
        self._names = {slug(weapon.name), family(weapon)} if weapon else set()
        self._optional: dict[str, list[Held]] = {}

    @property
    def player(self) -> str:
        return self.play.table.seats[self.piece.seat].name

    def fits(self, effect: RuleEffect) -> bool:
        weapon, piece = self.weapon, self.piece
        return (
            (not effect.roles or self.role in effect.roles)
            and (not effect.weapons or not self._names.isdisjoint(map(slug, effect.weapons)))
            and (not effect.weapon_has or any(map(self._has, effect.weapon_has)))
            and (not effect.datacard_weapons or weapon in piece.unit.weapons)
            and is_in(piece, effect.self_is)
            and is_in(self.enemy, effect.enemy_is)
            and (not effect.after or piece.words(stored.ACTIVATION_DONE) == effect.after)
            and (
                not effect.enemy_token
                or has_token(self.play.table, self.enemy, effect.enemy_token, piece.seat)
            )
        )

    def _has(self, name: str) -> bool:
        gained = (r for held in self.taken for each in held.effect.gains for r in read_rules(each))
        return any(
            rule.reach if name == "area Devastating" else rule.id == name.lower()
            for rule in (*self.printed, *gained)
        )

    def optional(self, when: str = "attack") -> list[Held]:
        """The rules of a window, as things stood when it first opened."""
        if when not in self._optional:
            every = (*rules_of(self.play.table, self.piece), *self.own)
            self._optional[when] = [h for h in every if h.effect.when == when and self.fits(h.effect)]
        return self._optional[when]

    def offered(self, held: Held, does: str = "", default: bool = False, part: str = "") -> bool:
        key = stored.USE.of(self.key, held.rule.id + part)
        return uses.offered(self.play, key, self.piece, held, does, default)

    def has(self, word: str) -> bool:
        """Whether a rule that holds already has this word in its effect."""
        return any(getattr(held.effect, word) for held in self.holding)

    def uses_rule(self, word: str, does: str) -> Held | None:
        """The rule with this word in its effect that applies now: a standing one, or else one on offer."""
        for held in self.holding:
            if getattr(held.effect, word):
                return held
        able = (held for held in self.optional() if getattr(held.effect, word))
        return next((held for held in able if self.offered(held, does)), None)

    def open(self) -> None:
        """Offer what is declared before any dice."""
        for held in self.optional("activation"):
            own_turn = self.play.table.word(stored.ACTIVE) == self.piece.id and not self.piece.flag(
                stored.EXPENDED
            )
            if own_turn and "Hit" in held.effect.ignore_injury and self._hampered():
                self.offered(held, tr("ignore its injury"))
        for held in self.optional():
            e = held.effect
            later = e.reroll_die or e.no_rerolls or e.keep_fail or e.ignore_normal or e.first_block
            free = bool(e.damage) and not e.cp and e.limit.per == "none"
            if not (later or e.grants) and self.offered(held, _outcome(e), free):
                self.taken.append(held)

    def _hampered(self) -> bool:
        return Modifiers((), in_force(self.play.table, self.piece), (), self.injured).hampers("Hit")

    def gather(self) -> None:
        """Settle which standing rules hold against this enemy, asking what only the table can tell."""
        always = [held for held in self.own if held.effect.when == "always"]
        lasting = [held for held in in_force(self.play.table, self.piece) if held not in self.taken]
        found = [held for held in (*lasting, *always) if self.fits(held.effect) and self._confirmed(held)]
        self.holding = [*(held for held in self.taken if self.fits(held.effect)), *found]
        gained = (rule for held in self.holding for name in held.effect.gains for rule in read_rules(name))
        self.rules = [*self.printed, *gained] if self.weapon else []

    def _confirmed(self, held: Held) -> bool:
        effect = held.effect
        if not effect.ask:
            return True
        # Both sides of a Fight may ask the same, so the retaliator's key is the next letter.
        twin = self.role == "retaliating" and "fighting" in effect.roles and effect.hotkey
        hotkey = chr(ord(effect.hotkey) + 1).strip("[") if twin else effect.hotkey
        label = f"{self.player}: {effect.ask}" if self.role in ("fighting", "retaliating") else effect.ask
        return self.play.toggle(stored.ASK.of(self.key, held.rule.id), label, False, hotkey, held.rule.text)

    def shelter(self, foe: "Combatant") -> None:
        """Take up the auras of its friends, and strip the enemy's weapon of what it ignores."""
        carried = {rule.id for rule in foe.rules}
        for held in self._auras():
            matters = not held.effect.ignores or carried & _ignored([held])
            key = stored.ASK.of(self.key, held.rule.id)
            if matters and self.play.toggle(key, held.effect.aura, hint=held.rule.text):
                self.holding.append(held)
        self.holding = [h for h in self.holding if not h.effect.ignores or carried & _ignored([h])]
        foe.rules = [rule for rule in foe.rules if rule.id not in _ignored(self.holding)]

    def _auras(self) -> Iterator[Held]:
        table = self.play.table
        seen = {held.rule.id for held in self.holding}
        for friend in standing(table, self.piece.seat):
            if any("aura" in rule.effect for rule in friend.unit.rules):
                for held in in_force(table, friend):
                    if held.effect.aura and held.rule.id not in seen and self.fits(held.effect):
                        seen.add(held.rule.id)
                        yield held

    def modifiers(self, foe: "Combatant") -> Modifiers:
        return Modifiers(self.play.table.effects(self.piece.id), self.holding, foe.holding, self.injured)

    def attack(self, foe: "Combatant", assists: int = 0) -> Attack:
        """Show the weapon's figures, which the players may set, and its rules."""
        weapon, now = self.weapon, self.modifiers(foe)
        assert weapon
        normal, critical = now.dmg(weapon)
        attack = attack_with(
            self._figure(
                stored.ATK,
                "Atk" if self.role == "shooting" else f"{self.player}: Atk",
                now.atk(weapon),
                MOST_DICE,
            ),
            self._figure(stored.HIT, "Hit", now.hit(weapon, -assists, tr("assisted")), 6, 2, "+"),
            self._figure(stored.NORMAL_DMG, "Dmg", normal, MOST_DAMAGE),
            self._figure(stored.CRITICAL_DMG, tr("Crit"), critical, MOST_DAMAGE),
            self.rules,
        )
        self._tag_weapon(weapon)
        self.tag_rules()
        extra = sum(held.effect.rerolls for held in self.holding)
        rerolls = replace(attack.rerolls, single=attack.rerolls.single + extra)
        return replace(
            attack, rerolls=Rerolls() if foe.has("no_rerolls") else rerolls, keep_fail=self.has("keep_fail")
        )

    def _figure(
        self, key: Family[Number], label: str, value: Derived, most: int, least: int = 0, suffix: str = ""
    ) -> int:
        """A number that was set by hand for the first target holds for the others too."""
        shooting, earlier = self.role == "shooting", self.play.answers.get(key.of(""))
        if shooting and self.key and isinstance(earlier, int) and earlier != value.value:
            value = value.becomes(earlier, tr("by hand")).within(least, most)
        seat = None if shooting else self.piece.seat
        return self.play.figure(key.of(self.key), label, value, suffix, least=least, most=most, seat=seat)

    def _tag_weapon(self, weapon: Weapon) -> None:
        for rule in dict.fromkeys(self.rules):
            self.play.tag(rule.name, rule.text)
        for name in weapon.rules:
            own = own_rule(self.piece.unit, name)
            if not (own and own.effect) and not read_rules(own.counts_as or name if own else name):
                self.play.tag(name, own.text if own else "", applied=False)
                self.left_out.append(name)

    def tag_rules(self) -> None:
        """Name the standing rules that bear on this attack, and the abilities that the app cannot judge."""
        for held in self.holding:
            e = held.effect
            bears = e.roles or e.weapons or e.weapon_has or e.gains or e.ignore_injury or e.unseen
            if (bears or held in self.own) and held not in self.taken:
                self.play.tag(held.name, held.rule.text)
        for rule in self.piece.unit.rules:
            if not rule.effect and rule.kind != "action":
                self.play.tag(rule.name, rule.text, applied=False)
                self.left_out.append(rule.name)

    def defence_rerolls(self) -> Rerolls:
        gains = {name for held in self.holding for name in held.effect.defence_gains}
        return Rerolls(int("Balanced" in gains), "Ceaseless" in gains, "Relentless" in gains)

    def strike_first(self) -> None:
        """Damage that a rule deals before the dice."""
        for held in self.taken:
            if held.effect.damage and wounds(self.enemy):
                damage = rolled_damage(
                    self.play, stored.RULE_DICE.of(self.key, held.rule.id), held, self.piece.seat
                )
                wound(self.play, self.enemy, damage, held.name, self.piece)

    def leave_tokens(self) -> None:
        for held in self.holding:
            if held.effect.token:
                give_token(self.play, self.enemy, held, self.piece.seat)

    def follow_kill(self) -> None:
        if wounds(self.piece) and not wounds(self.enemy) and self.enemy.seat != self.piece.seat:
            for held in self.optional("kill"):
                if self.offered(held, _outcome(held.effect)):
                    self.move_on(held)

    def move_on(self, held: Held) -> None:
        """The order and the free move that a rule gives."""
        play, piece, effect = self.play, self.piece, held.effect
        name = named(play.table, piece)
        if effect.order:
            piece.set(stored.ORDER, effect.order)
            piece.set(stored.ACTIVATION_ORDER, True)
            piece.set(stored.GUARD, None)
            order = tr("Conceal") if effect.order == "conceal" else tr("Engage")
            play.say(tr("{piece} takes a {order} order.", piece=name, order=order))
        if not effect.free:
            return
        options = [Option(move, action_name(move)) for move in effect.free]
        usual = "dash" if "dash" in effect.free and not wounds(self.enemy) else effect.free[0]
        stay = Option("stay", tr("It stays put"))
        move = play.select(stored.FREE.of(self.key, held.rule.id), held.name, [*options, stay], usual, "M")
        if move != stay.id:
            count_as_done(play.table, piece, move)
            piece.set(stored.GUARD, None)
            far = inches(play.table, piece, move, piece.flag(stored.EXPENDED) and active(play.table) is piece)
            told = {"piece": name, "move": action_name(move), "n": min(far, effect.inches or far)}
            if move in effect.after:
                play.say(tr('{piece} makes a free {move} with what is left of its {n}".', **told))
            else:
                play.say(tr('{piece} makes a free {move} of up to {n}".', **told))
            play.note(play.lines[-1])


def _ignored(rules: Sequence[Held]) -> set[str]:
    return {each for held in rules for name in held.effect.ignores for each in ignored_by(name)}


def _outcome(effect: RuleEffect) -> str:
    """What a rule does, in the few words that fit on its offer."""
    parts = [*effect.gains, *effect.defence_gains]
    parts += [f"{stat} {amount:+}" for stat, amount in effect.stats.items()]
    parts += [tr("enemy {stat} {n:+}", stat=stat, n=amount) for stat, amount in effect.enemy_stats.items()]
    parts += [tr("{n} damage first", n=effect.damage)] * bool(effect.damage)
    parts += [tr("Conceal") if effect.order == "conceal" else tr("Engage")] * bool(effect.order)
    parts += [tr("a free {move}", move=action_name(move)) for move in effect.free[:1]]
    return ", ".join(parts)


SIDES = Fact[tuple[Combatant, Combatant]]("sides")
