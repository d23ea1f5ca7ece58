"""From a catalogue's tree of entries to a datacard with flat groups of options."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from companion.forces.importers import bounds
from companion.forces.importers.outfit import Outfitter, new_id, short_slug
from companion.forces.importers.picks import GROUP, Bound, Pick
from companion.forces.importers.stat_lines import has_stats, is_character, stated_role
from companion.rules.building.force import Profile
from companion.rules.building.pack import Choice, Datacard, Kit, Options
from companion.rules.words import slug, tr

_LOADOUTS = 24  # the most that one choice's own choices are multiplied out to
_SHARED = 8  # a group with more choices is stored once for the whole pack
_TYPED = ("troop_type", "posts", "command", "wizard", "armour", "save", "ward", "strength")


class _Menu(Struct):
    """Entries to choose among."""

    name: str
    entries: list[Pick]
    bound: Bound = Bound()
    budget: int | None = None
    owner: str = ""
    each_model: bool = False


class CardMaker:
    def __init__(self, outfitter: Outfitter, unit: Pick, card_id: str) -> None:
        self.outfitter = outfitter
        self.id = card_id
        self.body = _body(unit)
        self.fixed, self.menus = self._split(unit, "", False)
        self.fixed.number = 1
        self.watched = {w for pick in self.fixed.everything() for s in pick.sheets for w in s.watches}
        self.steps = {each for pick in self.fixed.everything() for s in pick.sheets for each in s.steps}
        self.rationed: list[tuple[Pick, str]] = []  # what a force can take only so often, and its choice's id
        self.plain = outfitter.card(_settled(self.fixed), card_id)
        self.used: set[str] = set()
        self._weight = sum(1 + len(pick.sheets) for pick in self.fixed.everything())
        self._weighed = 0

    def datacard(self) -> Datacard:
        card, body = self.plain, self.body
        groups = [self._shared(group) for menu in self.menus for group in self._groups(menu, "")]
        listed = [choice for group in groups if not isinstance(group, str) for choice in group.choices]
        offered = [choice.default for choice in listed if len(choice.stats) > 3]
        if not card.stats and offered and not any(offered):
            text = tr("These have no stat line but that of an option, which may not be theirs: {names}.")
            self.outfitter.notes.check(text, card.name)
        once, each = self._price(self.fixed)
        total = once + each * card.size
        most: int | None = card.size
        crewed = any(profile.role == "machine" for profile in card.profiles)
        if body and body.bound.most != body.bound.least and not crewed:
            # A pack of six rats is bought as one.
            packed = all(part.role != "fellow" for part in card.profiles) and "pack" in slug(body.name)
            each += _cost(self._split(body, "", True)[0]) / (
                card.size if packed else max(body.bound.least, 1)
            )
            most = body.bound.most and max(card.size, card.size - body.bound.least + body.bound.most)
        points = self._whole(each if most != 1 else total)
        # Other choices may lower its minimum, but it starts at the usual one.
        more = max(0, body.usual - body.bound.least) if body and not crewed else 0
        return replace(
            card,
            options=tuple(groups),
            points=points,
            unit_points=round(total) - points * card.size,
            size=min(card.size + more, most or bounds.MODELS),
            least=card.size,
            most=most and min(most, bounds.MODELS),
        )

    def _split(self, pick: Pick, owner: str, each_model: bool) -> tuple[Pick, list[_Menu]]:
        """What always comes with a pick, and what may."""
        owner = self.outfitter.owner_of(pick) or owner
        each_model |= pick is self.body
        fixed = replace(
            pick, number=min(max(pick.bound.least, 1), bounds.MODELS), children=[], sheets=[*pick.sheets]
        )
        loose = _Menu(tr("Options"), [], budget=pick.budget, owner=owner, each_model=each_model)
        menus = [loose]

        def sort(parent: Pick, menu: _Menu, optional: bool) -> None:
            children = [child for child in parent.children if self.outfitter.is_offered(child, parent)]
            one_of = parent.kind == GROUP and parent.bound.most == 1 and len(children) > 1
            for child in children:
                if child.bound.most == 0:
                    continue
                if child.kind == GROUP or (_is_heading(child) and not one_of):
                    skippable = (
                        optional or one_of or child.hidden or (child.kind != GROUP and not child.bound.least)
                    )
                    inner = menu
                    # A subgroup counts against the bound or budget around it.
                    if menu is loose or (menu.budget is None and menu.bound == Bound()):
                        bound = child.bound if child.kind == GROUP else Bound()
                        inner = replace(
                            loose, name=child.name, entries=[], budget=child.budget or menu.budget
                        )
                        inner.bound = Bound(0 if skippable else bound.least, bound.most)
                        menus.append(inner)
                    if not skippable:
                        fixed.sheets += child.sheets
                    sort(child, inner, skippable)
                elif not optional and not one_of and self._issued(child, parent, len(children)):
                    part, inside = self._split(child, owner, each_model)
                    fixed.children.append(part)
                    menus.extend(inside)
                    least, most = menu.bound.least - part.number, menu.bound.most
                    menu.bound = Bound(max(least, 0), most and max(most - part.number, 0))
                else:
                    menu.entries.append(child)

        sort(pick, loose, False)
        return fixed, [menu for menu in menus if menu.entries]

    def _issued(self, child: Pick, parent: Pick, siblings: int) -> bool:
        if parent.kind != GROUP:
            return self.outfitter.is_issued(child)
        return child.bound.least > 0 or (siblings == 1 and parent.bound.least > 0)

    def _loadouts(self, entry: Pick, menu: _Menu) -> tuple[list[Pick], list[_Menu]]:
        """An entry once for each way of making its compulsory choices, and the choices that are left."""
        fixed, menus = self._split(entry, menu.owner, menu.each_model)
        forks = [each for each in menus if each.bound == Bound(1, 1)]
        ways = [[self._loadouts(each, fork) for each in fork.entries] for fork in forks]
        variants = [[pick for picks, _ in way for pick in picks] for way in ways]
        if not forks or prod(map(len, variants)) > _LOADOUTS:
            return [fixed], menus
        left = [each for each in menus if each.bound != Bound(1, 1)]
        left += [inner for way in ways for _, inside in way for inner in inside]
        loadouts = []
        for parts in product(*variants):
            name = "; ".join(part.name for part in parts)
            name = f"{fixed.name} ({name})" if fixed.sheets or fixed.children else name
            loadouts.append(replace(fixed, name=name, children=[*fixed.children, *parts]))
        return loadouts, left

    def _groups(self, menu: _Menu, within: str, needs: tuple[str, ...] = ()) -> Iterator[Options]:
        name = f"{within}: {menu.name}" if within else menu.name or tr("Options")
        self.used.add(group_id := new_id(name, self.used))
        choices: list[Choice] = []
        further: list[tuple[_Menu, str, tuple[str, ...]]] = []
        for entry in menu.entries:
            loadouts, inside = self._loadouts(entry, menu)
            for pick in loadouts:
                default = pick.default and pick is loadouts[0] and not within
                choices.append(self._choice(pick, menu, group_id, default))
            parents = tuple(choice.id for choice in choices[-len(loadouts) :])
            further += [(each, entry.name, parents) for each in inside]
        least = 0 if within else min(menu.bound.least, len(choices))
        most = menu.bound.most if menu.bound.most is None else max(menu.bound.most, least)
        defaults = [choice for choice in choices if choice.default]
        if len(defaults) < least or (most is not None and len(defaults) > most):
            chosen = (defaults + [choice for choice in choices if not choice.default])[: max(least, 1)]
            choices = [replace(choice, default=choice in chosen and most != 0) for choice in choices]
        group = Options(group_id, name, tuple(choices), least, most, menu.budget, needs=needs)
        yield replace(group, on_card=self.outfitter.on_card(group))
        for inner in further:
            yield from self._groups(*inner)

    def _choice(self, pick: Pick, menu: _Menu, group_id: str, default: bool) -> Choice:
        inside = list(pick.everything())
        removes: tuple[str, ...] = ()
        if self.outfitter.reshapes(pick, self.fixed) or any(
            each.ids & self.watched or any(map(self.outfitter.is_stat_line, each.sheets)) for each in inside
        ):
            # What it changes shows only in the whole unit.
            self._weighed += self._weight + len(inside)
            if self._weighed > 5 * bounds.UNIT_LINKS:
                raise bounds.too_many_links(self.fixed.name)
            whole = _settled(replace(self.fixed, children=[*self.fixed.children, pick]))
            kit, removes = _difference(self.outfitter.card(whole, self.id), self.plain)
            kit = self._kept_apart(kit, pick)
        else:
            kit = self.outfitter.kit(pick, self.id, menu.owner)
        stats = kit.stats
        if any(each.ids & self.steps for each in inside) and not kit.profiles:
            stats = {label: _step(self.plain.stats.get(label, ""), value) for label, value in stats.items()}
        advances = self.outfitter.advances(pick)
        if advances and (stray := [label for label in stats if label not in advances]):
            stats = {label: value for label, value in stats.items() if label in advances}
            self.outfitter.notes.check(
                tr("The file has these change a stat that they do not name, which was left out: {names}."),
                f"{pick.name} ({', '.join(stray)})",
                unit=self.fixed.name,
            )
        again = 9 if advances and not pick.sheets else 1
        once, each = self._price(pick)
        if menu.each_model and self.body and self.body.bound.most != 1 and not menu.budget:
            once, each = 0, once + each
        self.used.add(choice_id := new_id(f"{group_id} {pick.name}", self.used))
        self.rationed += [(each, choice_id) for each in inside if each.in_force.most]
        return Choice(
            id=choice_id,
            name=pick.name if pick.name.strip("- ") else tr("None"),
            stats=advances | stats,
            profiles=kit.profiles,
            weapons=tuple(each for each in kit.weapons if each not in self.plain.weapons),
            rules=kit.rules,
            gear=kit.gear,
            keywords=kit.keywords,
            traits=kit.traits,
            base=kit.base if isinstance(kit, Datacard) and kit.base != self.plain.base else "",
            **{field: getattr(kit, field) for field in _TYPED},
            points=self._whole(each),
            unit_points=self._whole(once),
            default=default,
            removes=removes,
            most=min(pick.bound.most or again, 9),
        )

    def _kept_apart(self, kit: Kit, pick: Pick) -> Kit:
        """A champion's figures are never the whole unit's, nor a mount's those of a rider who has none."""
        role = stated_role(pick)
        if role is None or role == "crew" or not kit.stats or self.outfitter.small_teams:
            return kit
        if self.plain.stats and (role == "mount" or kit.profiles or not self.body):
            return kit
        line_id = self.outfitter.owner_of(pick) or short_slug(pick.name)
        line = Profile(line_id, pick.name, self.plain.stats | kit.stats, role)
        return replace(kit, stats={}, profiles=(line, *kit.profiles))

    def _price(self, pick: Pick) -> tuple[float, float]:
        """Once for the unit, and for each of its models."""
        return _cost(pick), sum(each.cost_per_model for each in pick.everything()) if self.body else 0

    def _whole(self, points: float) -> int:
        if points != round(points):
            self.outfitter.notes.guess(tr("Fractions of a point are rounded: {names}."), self.fixed.name)
        return int(points + 0.5) if points >= 0 else round(points)

    def _shared(self, group: Options) -> Options | str:
        if len(group.choices) <= _SHARED:
            return group
        shelf = self.outfitter.options
        for other in shelf.values():
            if other.name == group.name and replace(other, id=group.id) == group:
                return other.id
        shared_id = new_id(f"{self.id} {group.id}", shelf)
        shelf[shared_id] = replace(group, id=shared_id)
        return shared_id


def _body(unit: Pick) -> Pick | None:
    """The model that a unit can have more of."""

    def models(parent: Pick) -> Iterator[tuple[Pick, Pick]]:
        for child in parent.children:
            if child.kind in ("model", "unit") and (has_stats(child) or not is_character(unit)):
                yield child, parent
            elif child.kind == GROUP and not any(word in child.name.lower() for word in ("command", "mount")):
                yield from models(child)

    found = list(models(unit)) if unit.kind != "model" else []
    issued = [model for model, _ in found if model.bound.least]
    if found and not issued and is_character(unit) and slug(unit.name)[:5] not in slug(found[0][0].name):
        return None  # what he may bring along
    if found and not issued:
        model, parent = found[0]
        if parent is not unit and parent.bound.most == 1:
            return None
        around = parent.bound if parent is not unit else Bound()
        model.bound = Bound(max(around.least, 1), model.bound.most or around.most)
        issued = [model]
    return max(
        issued, key=lambda model: (model.bound.most or bounds.MODELS) - model.bound.least, default=None
    )


def _is_heading(pick: Pick) -> bool:
    """An entry that only holds options, such as "Magic items"."""
    holds_options = all(not child.bound.least for child in pick.children)
    has_group = any(child.kind == GROUP for child in pick.children)
    has_group |= bool(pick.children) and pick.name.lower().endswith("options")
    return pick.kind == "upgrade" and has_group and holds_options and not (pick.sheets or pick.cost)


def _cost(pick: Pick) -> float:
    return pick.number * (pick.cost + sum(map(_cost, pick.children)))


def _settled(unit: Pick) -> Pick:
    """With every sheet as it reads once all of this is taken."""
    taken: Counter[str] = Counter()
    for pick in unit.everything():
        taken.update(dict.fromkeys(pick.ids, pick.number))

    def settle(pick: Pick) -> Pick:
        sheets = [sheet.given(taken) if sheet.given and sheet.watches else sheet for sheet in pick.sheets]
        return replace(pick, sheets=sheets, children=[settle(child) for child in pick.children])

    return settle(unit)


def _step(before: str, after: str) -> str:
    """As "+1", so that it adds up with other choices."""
    old, new = (re.fullmatch('([0-9]{1,2})(["+]?)', each) for each in (before, after))
    return f"{int(new[1]) - int(old[1]):+}" if old and new and old[2] == new[2] else after


def _difference(after: Kit, before: Kit) -> tuple[Kit, tuple[str, ...]]:
    """What was added, and the weapons that were replaced."""

    def added(new: Sequence[str], old: Sequence[str]) -> tuple[str, ...]:
        return tuple(each for each in new if each not in old)

    blank = Kit(id="", name="")
    same = [field for field in _TYPED if getattr(after, field) == getattr(before, field)]
    kit = replace(
        after,
        stats={label: value for label, value in after.stats.items() if before.stats.get(label) != value},
        profiles=tuple(profile for profile in after.profiles if profile not in before.profiles),
        **{field: getattr(blank, field) for field in same},
        rules=added(after.rules, before.rules),
        gear=added(after.gear, before.gear),
        keywords=added(after.keywords, before.keywords),
        traits={name: value for name, value in after.traits.items() if before.traits.get(name) != value},
    )
    return kit, tuple(each for each in before.weapons if isinstance(each, str) and each not in after.weapons)
