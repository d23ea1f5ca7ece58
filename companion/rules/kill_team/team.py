"""What follows from a team's choices, beyond the limits that its pack states."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.rules.building.force import Force, Rule, Unit
from companion.rules.effects.clauses import Clause, operations
from companion.rules.effects.matching import has_keyword, is_kind
from companion.rules.effects.operations import Grant
from companion.rules.effects.reading import read
from companion.rules.kill_team.vocabulary import WORDS
from companion.rules.showing.card import Token
from companion.rules.words import listed, tr


def archetypes(force: Force, units: Sequence[Unit]) -> list[str]:
    """The team's own, and that of its most numerous keyword, or of each that ties."""
    fixed, by_keyword = force.data.get("archetypes"), force.data.get("majority_archetypes")
    found = [str(name) for name in fixed] if isinstance(fixed, list | tuple) else []
    if isinstance(by_keyword, dict):
        counts = {word: sum(has_keyword(unit, word) for unit in units) for word in by_keyword}
        found += [str(by_keyword[word]) for word, n in counts.items() if n and n == max(counts.values())]
    return found


def doubled_equipment(force: Force, taken: Iterable[str]) -> list[str]:
    """The mixes of one option, such as "Explosive grenades (2 frag)", share the name before the bracket."""
    names = {rule.id: rule.name.partition(" (")[0] for rule in force.rules}
    counts = Counter(names.get(each, each) for each in taken)
    return [tr("{name}: taken more than once.", name=name) for name, n in counts.items() if n > 1]


def review(force: Force) -> tuple[list[str], list[str]]:
    follows = []
    if found := archetypes(force, force.units):
        follows.append(tr("Archetypes: {names}.", names=listed(found)))
    for clause in (each for rule in force.rules for each in read(WORDS, rule).clauses):
        limit, who = clause.limit, clause.if_.subject
        if (
            limit.if_all
            and who
            and force.units
            and all(has_keyword(unit, who.keyword) for unit in force.units)
        ):
            told = {
                "keyword": " or ".join(who.keyword).title(),
                "group": limit.group or tr("rule"),
                "n": limit.if_all,
            }
            follows.append(tr("All {keyword}: each {group} has {n} uses.", **told))
    return doubled_equipment(force, force.equipment), list(dict.fromkeys(follows))


def printed_rules(force: Force) -> list[Rule]:
    """Equipment only if it was taken, what that supplies, and nothing that nobody in the force can use.

    A killzone's rules belong to the table, and an import's list of who may join is for building.
    """
    units = (*force.units, *force.reserves)

    def usable(clause: Clause) -> bool:
        who = clause.if_.subject
        return who is None or who.side in ("enemy", "any") or any(is_kind(unit, who) for unit in units)

    def for_somebody(rule: Rule) -> bool:
        # A clause with a label only follows from another one of its rule.
        clauses = [clause for clause in read(WORDS, rule).clauses if not clause.label]
        return not (clauses and units) or any(map(usable, clauses))

    chosen = [
        rule
        for rule in force.rules
        if rule.kind not in ("killzone", "reference")
        and (rule.kind != "equipment" or rule.id in force.equipment)
    ]
    carried = [*chosen, *(rule for unit in force.units for rule in unit.rules)]
    ops = operations([clause for rule in carried for clause in read(WORDS, rule).clauses])
    supplied = {op.lent for op in ops if isinstance(op, Grant)}
    return [rule for rule in chosen if (rule.kind != "supply" or rule.id in supplied) and for_somebody(rule)]


def tokens(force: Force) -> list[Token]:
    size = len(force.units)
    marked = [
        Token(rule.name, "sparkles")
        for rule in force.rules
        if rule.kind == "equipment"
        and rule.id in force.equipment
        and any(c.limit.per and c.on in ("attack", "initiative") for c in read(WORDS, rule).clauses)
    ]
    states = {tr("Engage"): "crosshair", tr("Conceal"): "eye-off", tr("Injured"): "heart-crack"}
    return [*(Token(name, icon, size) for name, icon in states.items()), *marked]
