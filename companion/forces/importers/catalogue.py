"""A BattleScribe catalogue as a pack."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from companion.forces.importers.datacards import CardMaker
from companion.forces.importers.document import Node
from companion.forces.importers.links import Book, Resolver, narrowed
from companion.forces.importers.modifiers import Modifier, widest
from companion.forces.importers.outfit import Outfitter, new_id, without_brackets
from companion.forces.importers.picks import Bound, Pick, Sheet
from companion.rules.building.pack import Datacard, Limit, Pack
from companion.rules.words import listed, slug, tr


def read_catalogue(books: Sequence[Book], outfitter: Outfitter, pack_id: str) -> Pack:
    """The first book is the catalogue, and the rest are those that it links to."""
    resolver, notes = Resolver(books), outfitter.notes
    resolver.measure()
    outfitter.for_the_force(Pick("", sheets=_force_sheets(resolver, outfitter)))
    units: dict[str, Pick] = {}
    cards = []
    rationed: dict[tuple[str, int | None], Limit] = {}
    stowed: set[str] = set()
    for root in _roots(resolver, books):
        found = outfitter.units(root)
        if not found and not root.hidden:
            outfitter.for_the_force(root)
        for unit in [
            *found,
            *(each for host in found for each in (*outfitter.stowaways(host), *outfitter.detachments(host))),
        ]:
            if not any(unit is host for host in found):
                if unit.name in stowed:
                    continue
                stowed.add(unit.name)
                unit.bound = Bound()
            unit.name = unit.name or tr("Unit")
            if slug(unit.name) in units:
                unit.name = _told_apart(unit, units[slug(unit.name)])
            card_id = new_id(unit.name, units)
            units[card_id] = unit
            maker = CardMaker(outfitter, unit, card_id)
            cards.append(maker.datacard())
            for pick, choice_id in maker.rationed:
                key = (pick.entry, pick.in_force.most)
                limit = rationed.get(key, Limit(pick.name, most=pick.in_force.most))
                rationed[key] = replace(limit, among=(*limit.among, f"{card_id}/{choice_id}"))
    notes.miss(tr("These links point to nothing: {names}."), *resolver.dangling)
    notes.miss(tr("These entries contain themselves, and were followed once: {names}."), *resolver.circular)
    for name, unit_name in resolver.unapplied.items():
        text = tr("These change a cost, a stat or a limit in a way that the app does not apply: {names}.")
        notes.check(text, name, unit=unit_name)
    notes.miss(
        tr("These change another entry's name or keywords, which the app does not apply: {names}."),
        *resolver.unworded,
    )
    notes.guess(
        tr("The file offers these only to some forces, and the builder to all: {names}."),
        *(unit.name for unit in units.values() if unit.hidden),
    )
    limits = list(_limits(resolver, outfitter, units))
    if outfitter.small_teams:
        cards, limits = _once_each(cards, limits, units)
        limits = [_plainly_named(limit, cards) for limit in limits] + list(rationed.values())
    revision = books[0].root.line("revision") or "1"
    return replace(outfitter.pack(pack_id, cards, limits), version=f"revision {revision}")


def _force_sheets(resolver: Resolver, outfitter: Outfitter) -> list[Sheet]:
    """The catalogue's own rules. Shared ones serve the whole force if nothing links to them."""
    root = resolver.book.root
    whole = Node({})
    whole.lists = {key: list(root.each(key)) for key in ("rules", "infoLinks")}
    if outfitter.small_teams:
        linked = {node["targetId"] for node in root.everything()}
        whole.lists["rules"] += [rule for rule in root.each("sharedRules") if rule["id"] not in linked]
    return resolver.sheets(whole, resolver.place) + resolver.sheets(resolver.force, resolver.place)


def _roots(resolver: Resolver, books: Sequence[Book]) -> Iterator[Pick]:
    yield from resolver.roots(books[0])
    by_id = {book.root["id"]: book for book in books}
    lending = [books[0]]
    for book in lending:
        for link in book.root.each("catalogueLinks"):
            lender = by_id.get(link["targetId"])
            if lender and link.flag("importRootEntries") and lender not in lending:
                lending.append(lender)
                yield from (root for root in resolver.roots(lender) if not root.hidden)


def _once_each(
    cards: list[Datacard], limits: list[Limit], units: Mapping[str, Pick]
) -> tuple[list[Datacard], list[Limit]]:
    """An operative that is listed again, for a few more places, is one datacard under a wider limit."""
    first: dict[str, str] = {}
    for card in list(cards):
        twin = first.setdefault(units[card.id].entry, card.id)
        own = [limit for limit in limits if card.id in limit.among]
        if twin == card.id or not own or any(limit.among != (card.id,) or not limit.most for limit in own):
            continue
        more = min(limit.most or 0 for limit in own)
        cards.remove(card)
        limits = [
            replace(limit, most=limit.most + more) if twin in limit.among and limit.most else limit
            for limit in limits
            if limit not in own
        ]
    return cards, limits


def _plainly_named(limit: Limit, cards: Sequence[Datacard]) -> Limit:
    """The files' own names are shorthand: "Operative" leaves out the leader, and "Three of" says no more."""
    if limit.name == "Operative":
        everyone = all(card.id in limit.among for card in cards)
        return replace(limit, name=tr("Operatives") if everyone else tr("Other operatives"))
    if limit.name.endswith(" of"):
        names = listed(without_brackets(card.name) for card in cards if card.id in limit.among)
        return replace(limit, name=f"{limit.name} {names}")
    return limit


def _told_apart(unit: Pick, namesake: Pick) -> str:
    differs = [word for word in unit.keywords if word not in namesake.keywords and len(word) < 24]
    return f"{unit.name} ({differs[0].rstrip(':')})" if differs else unit.name


def _limits(resolver: Resolver, outfitter: Outfitter, units: Mapping[str, Pick]) -> Iterator[Limit]:
    if outfitter.small_teams:
        links = {link["targetId"]: link for link in resolver.force.each("categoryLinks")}
        categories = {key: node for key, (kind, node) in resolver.targets.items() if kind == "category"}
        for category, entry in categories.items():
            among = [card_id for card_id, unit in units.items() if category in unit.ids]
            nodes = [entry, links[category]] if category in links else [entry]
            if among and (limit := _category_limit(resolver, outfitter, nodes, among, units)):
                yield limit
    for card_id, unit in units.items():
        if unit.in_force != Bound() and not unit.hidden and unit.in_force.most != 0:
            most = unit.in_force.most
            counts = outfitter.counts if unit.kind == "model" else "units"
            yield Limit(
                unit.name, (card_id,), counts, min(unit.in_force.least, most or unit.in_force.least), most
            )


def _category_limit(
    resolver: Resolver,
    outfitter: Outfitter,
    nodes: Sequence[Node],
    among: list[str],
    units: Mapping[str, Pick],
) -> Limit | None:
    fields, bound = resolver.fields(nodes), Bound()
    name = nodes[0].line("name").rstrip(":")
    weights: dict[str, float] = {}
    for constraint in (each for node in nodes for each in node.each("constraints")):
        if constraint["field"] != "selections" or constraint["type"] not in ("min", "max"):
            continue
        lowest, others = constraint["type"] == "min", []
        extra: dict[str, float] = {}
        for modifier in fields.get(constraint["id"], ()):
            heavy = [key for key, unit in units.items() if unit.ids & _counted_again(modifier)]
            for key in heavy:
                extra[key] = extra.get(key, int(key in among)) + modifier.node.number("value")
            if not heavy:
                others.append(modifier)
        weights |= extra
        value = widest(constraint.number("value"), lowest, others, resolver.place)
        if any(modifier.holds(resolver.place) is None for modifier in others):
            outfitter.notes.guess(
                tr("These limits depend on other choices, so the builder allows their widest: {names}."), name
            )
        bound = narrowed(bound, lowest, value)
    if bound == Bound():
        return None
    least = bound.least if bound.most is None else min(bound.least, bound.most)
    return Limit(
        name, tuple(dict.fromkeys([*among, *weights])), least=least, most=bound.most, weights=weights
    )


def _counted_again(modifier: Modifier) -> set[str]:
    """The entries that each take a further place: a limit falls for every one of them."""
    if modifier.node["type"] != "decrement" or len(modifier.guards) != 1:
        return set()
    guard = modifier.guards[0]
    queries = [*guard.each("repeats"), *guard.each("conditions")]
    plain = all(
        query.number("value") == 1 and query["type"] in ("", "atLeast", "equalTo") for query in queries
    )
    if not plain or "conditionGroups" in guard or (guard.each("conditions") and len(queries) > 1):
        return set()
    return {query["childId"] for query in queries}
