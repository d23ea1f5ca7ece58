"""Where newer community data differs from a team that we ship, and that team with the new figures."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.forces.importers.meeting import twin_card
from companion.forces.importers.report import Update
from companion.rules.building.force import Weapon
from companion.rules.building.pack import Datacard, Pack
from companion.rules.building.recruit import free_id, options_of, showcase
from companion.rules.games import game
from companion.rules.spelling import closest
from companion.rules.words import slug, tr


def _line(weapon: Weapon) -> str:
    return ", ".join((*weapon.stats.values(), *weapon.rules))


def _figures(weapon: Weapon, game_id: str) -> tuple[list[str], set[str]]:
    """Only the rules that the game knows, since the sources spell their own in many ways."""
    known = (game(game_id).recognise(name) for name in weapon.rules)
    return [slug(each) for each in weapon.stats.values()], {tag.name for tag in known if tag}


def updates(theirs: Pack, ours: Pack) -> list[Update]:
    """A figure that our card already marks as disputed in that way is no news."""
    found: dict[str, Update] = {}
    for card in theirs.datacards:
        if twin := twin_card(card.name, ours):
            disputed = slug(" ".join(twin.unconfirmed))
            news = (
                each for each, said in _differences(theirs, card, ours, twin) if slug(said) not in disputed
            )
            found |= {each.told: each for each in news}
    return list(found.values())


def _differences(theirs: Pack, card: Datacard, ours: Pack, twin: Datacard) -> Iterator[tuple[Update, str]]:
    text = tr("{what}: {new}, where the app has {old}")
    for label, old in twin.stats.items():
        if (new := card.stats.get(label)) and slug(new) != slug(old):
            told = text.format(what=f"{twin.name}, {label}", new=new, old=old)
            yield Update(twin.id, told, {label: new}), f"{label} disputed also given as {new}"
    own = {slug(weapon.name): weapon for weapon in showcase(ours, twin).weapons}
    for weapon in showcase(theirs, card).weapons:
        was = own.get(closest(weapon.name, own) or "")
        readable = was and was.kind == weapon.kind and not game(ours.game).weapon_faults(weapon)
        if was and readable and _figures(weapon, ours.game) != _figures(was, ours.game):
            team = [name for name in was.rules if not game(ours.game).recognise(name)]
            rules = (*(name for name in weapon.rules if game(ours.game).recognise(name)), *team)
            now = replace(was, stats=weapon.stats, rules=rules)
            told = text.format(what=f"{twin.name}, {was.name}", new=_line(now), old=_line(was))
            yield (
                Update(twin.id, told, weapon=now),
                f"{was.name} disputed also given as {' '.join(weapon.stats.values())}",
            )


def updated(ours: Pack, taken: list[Update]) -> Pack:
    """A weapon that several datacards share changes for the one datacard only."""
    cards, weapons = {card.id: card for card in ours.datacards}, list(ours.weapons)
    for update in taken:
        card = replace(cards[update.card], stats=cards[update.card].stats | update.stats)
        if update.weapon:
            weapons.append(replace(update.weapon, id=free_id(update.weapon.id, (w.id for w in weapons))))
            swap = {update.weapon.id: weapons[-1].id}

            def rearmed(
                held: tuple[str | Weapon, ...], swap: dict[str, str] = swap
            ) -> tuple[str | Weapon, ...]:
                return tuple(swap.get(each if isinstance(each, str) else each.id, each) for each in held)

            groups = tuple(
                replace(group, choices=tuple(replace(c, weapons=rearmed(c.weapons)) for c in group.choices))
                for group in options_of(ours, card)
            )
            card = replace(card, weapons=rearmed(card.weapons), options=groups)
        cards[card.id] = card
    return replace(ours, datacards=tuple(cards.values()), weapons=tuple(weapons))
