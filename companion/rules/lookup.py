"""Every rule that a battle can be searched for: the game's, and those that the two sides brought."""

from companion.rules.game import Game
from companion.rules.playing.table import Table
from companion.rules.showing.views import Topic
from companion.rules.words import slug, tr


def topics(game: Game, table: Table) -> list[Topic]:
    """Made from the public table alone, so a hidden model's rules are not among them."""
    found = list(game.reference())
    known = {slug(topic.name) for topic in found}
    seen = set()
    for seat in table.seats:
        units = [piece.unit for piece in table.pieces(seat.index)]
        carried = [rule for unit in units for rule in (*unit.rules, *unit.glossary)]
        for rule in (*seat.force.rules, *carried):
            name = slug(rule.name)
            # Two teams may each have a rule of one name, and a team may reword one of the game's.
            if rule.told and (name, rule.told) not in seen and (name not in known or rule.written):
                seen.add((name, rule.told))
                groups = [c["limit"].get("group") for c in rule.clauses if isinstance(c.get("limit"), dict)]
                kind = next(filter(None, groups), tr(rule.kind.replace("-", " ").capitalize()))
                found.append(
                    Topic(rule.name, rule.told, f"{seat.force.source.name or seat.force.name}: {kind}")
                )
    return found
