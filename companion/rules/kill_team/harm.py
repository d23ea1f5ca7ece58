"""What attacks leave behind: lost wounds, Stun and tokens."""

from companion.rules.kill_team import stored
from companion.rules.kill_team.operative import Held, injured, named, wounds
from companion.rules.playing.names import Dice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Effect, Piece, Table
from companion.rules.words import plural, tr


def hurt(piece: Piece, damage: int, by: Piece | None = None) -> int:
    """Returns the wounds lost, which is what the closing tally counts."""
    lost = min(damage, wounds(piece))
    if lost:
        piece.add(stored.WOUNDS, -lost)
        piece.add(stored.TAKEN, lost)
        if by and by.seat != piece.seat:
            by.add(stored.DEALT, lost)
    return lost


def change(piece: Piece, before: int) -> str:
    """ "8 to 1 wound, injured"."""
    now = wounds(piece)
    if now == before:
        text = plural(now, "still {n} wound", "still {n} wounds")
    else:
        text = plural(now, "{before} to {n} wound", "{before} to {n} wounds", before=before)
    state = tr("injured") if injured(piece) else "" if now else tr("incapacitated")
    return f"{text}, {state}" if state else text


def wound(play: Play, piece: Piece, damage: int, cause: str, by: Piece | None = None) -> str:
    """Damage that no attack die deals. Returns its sentence in the log."""
    before = wounds(piece)
    hurt(piece, damage, by)
    told = {"cause": cause, "piece": named(play.table, piece), "n": damage, "change": change(piece, before)}
    play.say(tr("{cause}: {piece} takes {n} damage ({change}).", **told))
    return play.lines[-1]


def rolled_damage(play: Play, key: Dice, held: Held, seat: int) -> int:
    """A rule's "2", "D3+2" or "D6"."""
    die, _, bonus = held.effect.damage.partition("+")
    if not die.startswith("D"):
        return int(die)
    face = play.d3(key, held.name, seat) if die == "D3" else play.die(key, held.name, seat)
    return face + int(bonus or 0)


def stun(play: Play, piece: Piece) -> None:
    if wounds(piece):
        play.table.begin_effect(Effect(tr("Stunned"), piece.id, "next-activation", "APL", -1))
        play.say(tr("{piece} is stunned: 1 APL less in its next activation.", piece=named(play.table, piece)))


def has_token(table: Table, piece: Piece, token: str, from_seat: int) -> bool:
    return any(e.name == token and e.data.get(stored.TOKEN) == from_seat for e in table.effects(piece.id))


def give_token(play: Play, piece: Piece, held: Held, from_seat: int) -> None:
    """One of a kind from each player, and never to the player's own."""
    token = held.effect.token
    if wounds(piece) and piece.seat != from_seat and not has_token(play.table, piece, token, from_seat):
        data = {stored.TOKEN: from_seat, stored.TOKEN_DAMAGE: held.effect.token_damage}
        play.table.begin_effect(Effect(token, piece.id, data={**data}))
        play.say(tr("{piece} gains a {token} token.", piece=named(play.table, piece), token=token))
