"""Using an optional rule: what it costs, how often it may be used, and how long it lasts."""

from msgspec.structs import replace

from companion.rules.kill_team import stored
from companion.rules.kill_team.operative import Held, chosen, has_keyword, named, supplies
from companion.rules.playing.names import Offered
from companion.rules.playing.play import Play
from companion.rules.playing.table import Effect, Marked, Piece, Table
from companion.rules.words import plural, tr

# Uses are marks named "<period>.<rule>", and a period's marks are cleared when it ends.
PERIODS = ("activation", "turning-point", "battle")


def forget_uses(table: Table, period: str) -> None:
    for owner in (*table.seats, *table.pieces()):
        for key in [key for key in owner.marks if key.startswith(f"{period}.")]:
            del owner.marks[key]


def supplies_left(table: Table, seat: int, supply: str) -> int:
    """Of a grenade or its like, which the whole team shares."""
    carried = supplies(table, seat).count(supply)
    return max(0, carried - table.seats[seat].count(stored.USES["battle"].of(supply)))


def _keeper(table: Table, seat: int, held: Held, piece: Piece | None) -> Marked:
    """A datacard's own rule is counted for each operative, and any other for the team."""
    return piece if piece and any(rule is held.rule for rule in piece.unit.rules) else table.seats[seat]


def most_uses(table: Table, seat: int, held: Held) -> int:
    limit, keyword = held.effect.limit, held.effect.keyword
    if limit.if_all and all(has_keyword(piece.unit, keyword) for piece in chosen(table, seat)):
        return limit.if_all
    return limit.uses


def uses_left(table: Table, seat: int, held: Held, piece: Piece | None = None) -> int | None:
    """None if it has no limit."""
    if held.rule.kind == "supply":
        return supplies_left(table, seat, held.rule.id)
    if (period := held.effect.limit.per) == "none":
        return None
    used = _keeper(table, seat, held, piece).count(stored.USES[period].of(held.rule.id))
    return max(0, most_uses(table, seat, held) - used)


def why_not(table: Table, seat: int, held: Held, piece: Piece | None = None, afresh: bool = False) -> str:
    """`afresh` asks about an activation that is yet to start."""
    player, effect = table.seats[seat], held.effect
    period = "battle" if held.rule.kind == "supply" else effect.limit.per
    if uses_left(table, seat, held, piece) == 0 and not (afresh and period == "activation"):
        return {
            "activation": tr("used in this activation"),
            "turning-point": tr("used this turning point"),
            "battle": tr("used up"),
        }[period]
    if not afresh and _in_group(table, seat, held) and player.flag(stored.GROUP_USED.of(effect.limit.group)):
        return tr("one {group} in an activation", group=effect.limit.group)
    if player.count(stored.CP) < effect.cp:
        return tr("needs {cp} CP", cp=effect.cp)
    return ""


def _in_group(table: Table, seat: int, held: Held) -> bool:
    own = table.word(stored.ACTIVE).startswith(f"{seat}.")
    return bool(held.effect.limit.group) and (own or not table.house_rule(stored.OWN_ACTIVATIONS))


def price(table: Table, seat: int, held: Held, piece: Piece | None = None) -> str:
    """ "1 CP", "once a battle" or "2 left"."""
    effect, left = held.effect, uses_left(table, seat, held, piece)
    costs = [f"{effect.cp} CP"] * bool(effect.cp) + [f"{effect.ap} AP"] * (effect.when == "action")
    if effect.limit.per == "battle" and effect.limit.uses == 1:
        costs.append(tr("once a battle"))
    elif left is not None and (held.rule.kind == "supply" or most_uses(table, seat, held) > 1):
        costs.append(plural(left, "{n} use left", "{n} uses left"))
    return ", ".join(costs)


def spend(play: Play, seat: int, held: Held, piece: Piece | None = None) -> None:
    """Pay for a rule, count it, and start whatever lasts."""
    table, effect, player = play.table, held.effect, play.table.seats[seat]
    paid = min(effect.cp, player.count(stored.CP))
    player.add(stored.CP, -paid)
    for period in PERIODS:
        _keeper(table, seat, held, piece).add(stored.USES[period].of(held.rule.id))
    if _in_group(table, seat, held):
        player.set(stored.GROUP_USED.of(effect.limit.group), True)
    if effect.lasts != "instant":
        on = piece.id if piece else player.id
        table.begin_effect(Effect(held.name, on, effect.lasts, data={stored.RULE: held.rule.id}))
    told = {"who": named(table, piece) if piece else player.name, "rule": held.name, "cp": paid}
    play.say(tr("{who} uses {rule} for {cp} CP.", **told) if paid else tr("{who} uses {rule}.", **told))


def take_back(play: Play, seat: int, held: Held) -> None:
    """For a use that was marked by mistake, too long ago to undo."""
    player = play.table.seats[seat]
    for key in (stored.USES[period].of(held.rule.id) for period in PERIODS):
        player.set(key, max(0, player.count(key) - 1) or None)
    player.set(stored.GROUP_USED.of(held.effect.limit.group), None)
    player.add(stored.CP, held.effect.cp)
    play.table.end_effects(lambda e: e.data.get(stored.RULE) == held.rule.id and e.on.startswith(player.id))
    play.say(tr("{player} takes back a use of {rule}.", player=player.name, rule=held.name))


def wanted(
    play: Play,
    key: Offered,
    seat: int,
    held: Held,
    piece: Piece | None,
    does: str = "",
    default: bool = False,
) -> bool:
    """Put a rule on offer, and tell whether it was taken. It is not paid for yet."""
    detail = " ".join(filter(None, (does, held.effect.provided)))
    return play.offer(
        key,
        held.name,
        " · ".join(filter(None, (detail, price(play.table, seat, held, piece)))),
        seat=seat,
        default=default,
        why_not=why_not(play.table, seat, held, piece),
        hint=held.rule.text,
        hotkey=held.effect.hotkey,
    )


def offered(
    play: Play, key: Offered, piece: Piece, held: Held, does: str = "", default: bool = False
) -> bool:
    """Put a rule on offer to an operative, and spend it if it is taken."""
    if taken := wanted(play, key, piece.seat, held, piece, does, default):
        spend(play, piece.seat, held, piece)
    return taken


def another(play: Play, key: Offered, label: str, detail: str, seat: int, hotkey: str = "T") -> bool:
    """Offer one more target. Once it is taken, its letter passes to the offer of the next."""
    if taken := play.offer(key, label, detail, seat=seat, hotkey=hotkey):
        play.offers[-1] = replace(play.offers[-1], detail="", hotkey="")
    return taken
