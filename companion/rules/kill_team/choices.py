"""The secret choices: operatives, equipment, the tac op and the primary op. Each can be skipped."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.building.force import Force, Unit
from companion.rules.building.limits import allowance, problems
from companion.rules.building.pack import Datacard, Options, Pack
from companion.rules.building.recruit import default_choices, options_of, recruit
from companion.rules.building.refit import refit
from companion.rules.kill_team import stored
from companion.rules.kill_team.joint_ops import app_seat, is_played_by_app
from companion.rules.kill_team.operative import equipment_of
from companion.rules.kill_team.score import PRIMARY_OP, op_names
from companion.rules.kill_team.team import archetypes, doubled_equipment
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.playing.secrets import SEALED, Field, Form, Private, Round, Secret, SecretRules, owing
from companion.rules.playing.table import Table, Value
from companion.rules.showing.panel import Option
from companion.rules.words import listed, tr

OPERATIVES, EQUIPMENT, TAC_OP = "operatives", "equipment", "tac-op"
MOST_EQUIPMENT = 4


def _titles() -> dict[str, str]:
    return {
        OPERATIVES: tr("Operatives"),
        EQUIPMENT: tr("Equipment"),
        TAC_OP: tr("Tac op"),
        PRIMARY_OP: tr("Primary op"),
    }


def _blank(kind: str) -> Secret:
    return Secret(kind, kind, _titles()[kind], kind)


def open_rounds(table: Table) -> tuple[Round, ...]:
    """What is revealed together is on the table before the next choice is made."""
    ids = []
    for together in (OPERATIVES, EQUIPMENT) if table.flag(stored.SECRET_TEAMS) else ():
        ids.append(together)
        if owing(table) is not None or not all(together in seat.words(SEALED) for seat in table.seats):
            break
    else:
        ids += _ops(table)[: 2 if table.count(stored.TURNING_POINT) else 1]
    return tuple(map(_round, ids))


def _ops(table: Table) -> tuple[str, ...]:
    return (TAC_OP, PRIMARY_OP) if app_seat(table) is None else ()


def _round(kind: str) -> Round:
    return Round(kind, _titles()[kind], together=kind in (OPERATIVES, EQUIPMENT))


def next_to_choose(table: Table) -> int | None:
    """The seat whose team or equipment the battle is waiting for."""
    behind = (seat for seat in (0, 1) if any(each.together for each in unsealed(table, seat)))
    return next(behind, owing(table))


def unsealed(table: Table, seat: int) -> list[Round]:
    return [each for each in open_rounds(table) if each.id not in table.seats[seat].words(SEALED)]


def _words(secret: Secret, key: str) -> tuple[str, ...]:
    value = secret.data.get(key)
    return value if isinstance(value, tuple) else ()


def _taken(secret: Secret) -> list[Unit]:
    return [unit for unit in secret.units if unit.id in _words(secret, "taken")]


class Choices(SecretRules):
    def rounds(self, table: Table) -> tuple[Round, ...]:
        return open_rounds(table)

    def later_rounds(self, table: Table) -> tuple[Round, ...]:
        kinds = (EQUIPMENT,) * table.flag(stored.SECRET_TEAMS) + _ops(table)
        return tuple(each for each in map(_round, kinds) if each not in open_rounds(table))

    def purpose(self, table: Table, seat: int, reason: str) -> str:
        names = [each.name.lower() for each in unsealed(table, seat)]
        wanted = tr("Choose your {what} in secret.", what=listed(names)) if names else ""
        return super().purpose(table, seat, reason) or wanted

    def split(self, force: Force, house_rules: dict[str, Value]) -> tuple[Force, list[Secret]]:
        ops = [_blank(TAC_OP), _blank(PRIMARY_OP)]
        if is_played_by_app(force):
            return force, []
        if not house_rules.get(stored.SECRET_TEAMS_RULE):
            public, hidden = super().split(force, house_rules)
            return public, [*ops, *(replace(secret, round=TAC_OP) for secret in hidden)]
        data: dict[str, Value] = {"taken": tuple(unit.id for unit in force.units)}
        team = replace(_blank(OPERATIVES), units=force.units, data=data)
        equipment = replace(_blank(EQUIPMENT), data={"taken": force.equipment})
        # A team's own id, name and colour may tell what is in it.
        name = force.source.name or tr("Kill team")
        public = replace(force, id="", name=name, units=(), equipment=(), accent="")
        return public, [team, equipment, *ops]

    def additions(self, private: Private) -> list[Secret]:
        had = {secret.kind for secret in (*private.held, *private.revealed)}
        player = private.table.seats[private.seat]
        known = {OPERATIVES: private.table.pieces(private.seat), EQUIPMENT: player.has(stored.EQUIPMENT)}
        known |= {TAC_OP: player.word(stored.TAC_OP), PRIMARY_OP: player.word(stored.PRIMARY)}
        rounds = (each.id for each in open_rounds(private.table))
        missing = [_blank(kind) for kind in rounds if kind not in had and not known[kind]]
        return [*missing, *super().additions(private)]

    def settle(self, private: Private, secret: Secret) -> Secret:
        if secret.kind != OPERATIVES or private.pack is None or not _from_pack(private.pack, secret):
            return secret
        return _reselected(private.pack, secret)

    def form(self, private: Private, secret: Secret) -> Form:
        forms = {OPERATIVES: _operatives, EQUIPMENT: _equipment, TAC_OP: _tac_op, PRIMARY_OP: _primary_op}
        return forms.get(secret.kind, super().form)(private, secret)

    def owners_force(self, private: Private) -> Force:
        force = super().owners_force(private)
        units, equipment = list(force.units), [*equipment_of(private.table.seats[private.seat])]
        for secret in private.held:
            if secret.kind == OPERATIVES:
                units = [unit for unit in units if unit not in secret.units or unit in _taken(secret)]
            elif secret.kind == EQUIPMENT:
                equipment += _words(secret, "taken")
        player = private.table.seats[private.seat]
        own = {secret.data.get("op") for secret in private.held if secret.kind == TAC_OP}
        ops = (r for r in force.missions if r.id in player.words(stored.OPS_IN_PLAY) or r.name in own)
        return replace(force, units=tuple(units), equipment=tuple(equipment), rules=(*force.rules, *ops))

    def reveal(self, play: Play, seat: int, secret: Secret) -> None:
        player = play.table.seats[seat]
        if secret.kind == OPERATIVES:
            secret = replace(secret, units=tuple(_taken(secret)))
            player.set(stored.STARTING_SIZE, len(secret.units))
        elif secret.kind == EQUIPMENT:
            player.set(stored.EQUIPMENT, _words(secret, "taken"))
        elif secret.kind in (TAC_OP, PRIMARY_OP) and secret.data.get("op"):
            mark, op = stored.TAC_OP if secret.kind == TAC_OP else stored.PRIMARY, str(secret.data["op"])
            if player.word(mark, op) != op:
                told = {"player": player.name, "said": player.word(mark), "sealed": op}
                play.say(tr("{player} named {said} aloud, but had sealed {sealed}.", **told))
            player.set(mark, player.word(mark, op))
        super().reveal(play, seat, secret)


def _from_pack(pack: Pack, secret: Secret) -> bool:
    return {unit.datacard for unit in secret.units} <= {card.id for card in pack.datacards}


def _loadouts(pack: Pack, card: Datacard) -> list[Options]:
    return [group for group in options_of(pack, card) if group.least == group.most == 1]


def _reselected(pack: Pack, secret: Secret) -> Secret:
    """Operatives who are left out stay in the envelope, so that taking them again keeps their nicknames."""
    if "cards" not in secret.data:
        secret = replace(secret, data=secret.data | {"cards": tuple(u.datacard for u in _taken(secret))})
    units, taken, wanted = list(secret.units), [], Counter(_words(secret, "cards"))
    for card in pack.datacards:
        while sum(unit.datacard == card.id for unit in units) < wanted[card.id]:
            units.append(recruit(pack, card, default_choices(pack, card), beside=units))
        for n in [n for n, unit in enumerate(units) if unit.datacard == card.id][: wanted[card.id]]:
            for group in _loadouts(pack, card):
                ids, picked = [c.id for c in group.choices], secret.data.get(f"{units[n].id}.{group.id}")
                if isinstance(picked, str) and picked in ids and picked not in units[n].choices:
                    choices = [*(each for each in units[n].choices if each not in ids), picked]
                    units[n] = refit(pack, units[n], choices, 1)
            taken.append(units[n].id)
    return replace(secret, units=tuple(units), data=secret.data | {"taken": tuple(taken)})


def _operatives(private: Private, secret: Secret) -> Form:
    pack, taken = private.pack, _taken(secret)
    force = replace(private.table.seats[private.seat].force, units=tuple(taken))
    if pack and _from_pack(pack, secret):
        cards = {card.id: card for card in pack.datacards}
        options = tuple(Option(card.id, card.name) for card in pack.datacards)
        fields = [Field("counts", "cards", tr("Your team"), options, tuple(unit.datacard for unit in taken))]
        for unit in taken:
            for group in _loadouts(pack, cards[unit.datacard]):
                options = tuple(Option(choice.id, choice.name) for choice in group.choices)
                now = next((option.id for option in options if option.id in unit.choices), None)
                label = f"{unit.nickname or unit.name}: {group.name}"
                fields.append(Field("one", f"{unit.id}.{group.id}", label, options, now))
    else:
        options = tuple(Option(unit.id, unit.nickname or unit.name) for unit in secret.units)
        fields = [Field("many", "taken", tr("Your team"), options)]
    names = _roster(pack, taken)
    found = archetypes(force, taken)
    # An illegal team is explained, and can still be played.
    status = problems(pack, force)
    status += [tr("Archetypes: {names}.", names=listed(found))] * bool(found)
    summary = tr("Operatives: {names}", names=names or tr("none"))
    return Form(summary, tuple(fields), tuple(status), public_once_sealed=True)


def _roster(pack: Pack | None, units: Sequence[Unit]) -> str:
    """Each with the loadout that was picked for it, or with its weapons if its options are not known."""
    cards = {card.id: card for card in pack.datacards} if pack else {}

    def armed(unit: Unit) -> str:
        arms = [weapon.name for weapon in unit.weapons]
        if pack and unit.datacard in cards:
            groups = options_of(pack, cards[unit.datacard])
            arms = [c.name for group in groups for c in group.choices if c.id in unit.choices]
        return f"{unit.name} ({', '.join(dict.fromkeys(arms))})" if arms else unit.name

    return listed(f"{n} × {name}" if n > 1 else name for name, n in Counter(map(armed, units)).items())


def _enemy_team(private: Private) -> tuple[str, ...]:
    other = private.table.seats[1 - private.seat]
    units = [piece.unit for piece in private.table.pieces(other.index)]
    return (tr("{player} fields {team}.", player=other.name, team=_roster(None, units)),) if units else ()


def _team(private: Private) -> tuple[Unit, ...]:
    """On the table, or still in the envelope."""
    chosen = (unit for each in private.held if each.kind == OPERATIVES for unit in _taken(each))
    return (*(piece.unit for piece in private.table.pieces(private.seat)), *chosen)


def _equipment(private: Private, secret: Secret) -> Form:
    force, taken = private.table.seats[private.seat].force, _words(secret, "taken")
    limits = [limit for limit in (private.pack.limits if private.pack else ()) if limit.counts == "equipment"]
    team = replace(force, units=_team(private))
    most = next(filter(None, (allowance(limit, team) for limit in limits)), MOST_EQUIPMENT)
    options = tuple(Option(rule.id, rule.name, rule.text) for rule in force.rules if rule.kind == "equipment")
    names = listed(option.label for option in options if option.id in taken)
    return Form(
        tr("Equipment: {names}", names=names or tr("none")),
        (Field("many", "taken", tr("Up to {n}", n=most), options, most=most),),
        tuple(doubled_equipment(force, taken)),
        public_once_sealed=True,
        context=_enemy_team(private),
    )


def tac_ops(force: Force, units: Sequence[Unit]) -> tuple[Option, ...]:
    """Those of the team's archetypes, or all for a team whose archetypes are not known."""
    allowed, by_archetype = archetypes(force, units), force.data.get("tac_ops")
    return tuple(
        Option(str(name), str(name), archetype)
        for archetype, names in (by_archetype.items() if isinstance(by_archetype, dict) else ())
        if archetype in allowed or not set(allowed) & set(by_archetype or ())
        for name in names
    )


def _tac_op(private: Private, secret: Secret) -> Form:
    force, op = private.table.seats[private.seat].force, secret.data.get("op")
    options, texts = tac_ops(force, _team(private)), {rule.name: rule.text for rule in force.missions}
    field = Field("one" if options else "text", "op", tr("Your tac op"), options)
    status = (texts.get(str(op)) or tr("Reveal it when its own card says so."),)
    return Form(
        tr("Tac op: {name}", name=op or tr("none")),
        (field,),
        status,
        () if op else (tr("Choose one."),),
    )


def _primary_op(private: Private, secret: Secret) -> Form:
    names, over = op_names(), private.table.flag(common.OVER)
    options = tuple(Option(op, name) for op, name in names.items())
    return Form(
        tr("Primary op: {name}", name=names.get(str(secret.data.get("op")), tr("none"))),
        (Field("one", "op", tr("Your primary op"), options),),
        (tr("It is chosen in turning point 1. At the end it adds half of that op's VP, rounded up."),),
        () if secret.data.get("op") else (tr("Choose one."),),
        why_not_reveal="" if over else tr("The primary op stays secret until the battle ends."),
    )
