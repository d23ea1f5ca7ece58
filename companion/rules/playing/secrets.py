"""What a game keeps in an envelope, and what its private view shows. The sealing is `companion.battle`'s."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.force import Force, Stored, Unit
from companion.rules.building.pack import Pack
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table, Value
from companion.rules.showing.panel import Option, Plan
from companion.rules.showing.views import Button, HouseRule
from companion.rules.words import slug, tr

DEPLOYMENT = "deployment"
NOTE = "note"  # the kind of a free-text secret
MODEL = "model"  # the kind of a hidden model that has no rules of its own
_NO_UNIT = "none"
END = "end"  # the reason for the closing hand-over
SEALED, SETTLED, OWES = common.SEALED, common.SETTLED, common.OWES


def during(action: str, rolled: bool = False) -> str:
    """The reason for a look taken while that action is under way, before or after its first die."""
    return f"during-{action}" + "-rolled" * rolled


def owing(table: Table) -> int | None:
    return next((seat.index for seat in table.seats if seat.flag(OWES)), None)


def numbered(piece: Piece) -> str:
    """A name that no other of its seat's units has, which a nickname need not be."""
    return f"{piece.unit.nickname or piece.unit.name} #{piece.number}"


class Secret(Stored, frozen=True):
    """One slot of an envelope."""

    id: str  # unique within its envelope
    kind: str  # "note", "model", or one of the game's
    title: str
    round: str = DEPLOYMENT  # the round of commitments that it belongs to
    data: dict[str, Value] = {}  # by the key of each field
    units: tuple[Unit, ...] = ()  # hidden models, with their profiles


class Field(Struct, frozen=True):
    """`one` keeps an option's id, `many` a tuple of ids, `counts` an id for each copy, `point` "x,y"."""

    kind: Literal["one", "many", "counts", "text", "number", "point"]
    key: str
    label: str = ""
    options: tuple[Option, ...] = ()  # those with `why_not` are greyed
    default: Value = None
    least: int = 0
    most: int = 0
    plan: Plan | None = None


class Form(Struct, frozen=True):
    """One secret in the private view."""

    summary: str  # what a reveal makes public: "Assassin, hidden in Warriors #2"
    fields: tuple[Field, ...] = ()
    status: tuple[str, ...] = ()  # worked out now, from the secret and the public table
    problems: tuple[str, ...] = ()  # what is missing or illegal
    why_not_reveal: str = ""  # a warning: the players are the referee
    reveal_now: bool = False  # the reason for this hand-over calls for this secret
    public_once_sealed: bool = False  # revealed as soon as both seats have sealed its round
    can_be_left_out: bool = False  # it has Remove, although `additions` does not offer another
    context: tuple[str, ...] = ()  # public facts to choose by, shown above the fields


def too_many(form: Form, secret: Secret) -> list[str]:
    return [
        tr("{n} are chosen, and {most} is the most.", n=len(taken), most=field.most)
        for field in form.fields
        if isinstance(taken := secret.data.get(field.key), tuple) and 0 < field.most < len(taken)
    ]


class Round(Struct, frozen=True):
    """Both seats seal a round, whether they hold anything for it or not."""

    id: str
    name: str
    together: bool = False  # it may hold what is revealed as soon as both have sealed it


class Private(Struct, frozen=True):
    """All that one seat may know."""

    table: Table
    seat: int
    held: tuple[Secret, ...]
    pack: Pack | None = None  # the force's pack, if the library still has it
    reason: str = ""  # from `hand_over`; "end" when the battle is being closed
    revealed: tuple[Secret, ...] = ()  # no longer among `held`
    aloud: bool = False  # the PIN is forgotten: `held` has only what the player is declaring


class SecretRules:
    """Free-text notes and plain hidden models, which every game has. A game overrides what it adds.

    Of a seat's sealed rounds the table knows only the seat's mark "sealed", a tuple of round ids.
    """

    stand_in_pack = ""  # the built-in pack to add hidden models from when a force has no pack of its own

    def rounds(self, table: Table) -> tuple[Round, ...]:
        """Those that can be sealed by now, in order. Public facts alone decide this."""
        return (Round(DEPLOYMENT, tr("Deployment")),)

    def later_rounds(self, table: Table) -> tuple[Round, ...]:
        """Those that a player may seal early, to be spared a visit."""
        return ()

    def purpose(self, table: Table, seat: int, reason: str) -> str:
        """A sentence for the cover on why the laptop is passed. Both players read it."""
        if reason != END and table.seats[seat].flag(OWES):
            return tr("Both have sealed. Open your envelope to show your choice.")
        return tr("The battle is over: open your envelope, or declare.") if reason == END else ""

    def agreements(self, table: Table, reason: str) -> list[HouseRule]:
        """Switches for the cover. A player who had to come out and ask for one would give himself away."""
        return []

    def split(self, force: Force, house_rules: dict[str, Value]) -> tuple[Force, list[Secret]]:
        """The public part of a force, and what starts in its envelope."""
        hidden = [Secret(u.id, MODEL, u.nickname or u.name, units=(u,)) for u in force.units if u.hidden]
        return replace(force, units=tuple(u for u in force.units if not u.hidden)), hidden

    def additions(self, private: Private) -> list[Secret]:
        """What the player can add inside the private view. The envelope makes each id unique."""
        return [Secret(NOTE, NOTE, tr("Note"))]

    def declarations(self, private: Private) -> list[Secret]:
        """What can be declared aloud after a forgotten PIN. Both players see it: use public facts alone."""
        return self.additions(private)

    def settle(self, private: Private, secret: Secret) -> Secret:
        """After each edit, brings a secret's units in line with its data. An error refuses the edit."""
        return secret

    def form(self, private: Private, secret: Secret) -> Form:
        text = str(secret.data.get("text") or "")
        note = f": {text}" if text else ""
        if not secret.units:
            return Form(secret.title + note, (Field("text", "text", tr("Anything that you want sealed")),))
        pieces, host = private.table.pieces(private.seat), _host(private, secret)
        options = (*(Option(piece.id, numbered(piece)) for piece in pieces), Option(_NO_UNIT, tr("No unit")))
        fields = (
            Field("text", "text", tr("Where it hides, if not in a unit")),
            Field("one", "host", tr("The unit that hides it"), options, host.id if host else None),
        )
        if host:
            return Form(tr("{name}, hidden in {host}", name=secret.title, host=numbered(host)) + note, fields)
        names = [slug(piece.unit.nickname or piece.unit.name) for piece in pieces]
        unclear = text and "host" not in secret.data and sum(bool(n) and n in slug(text) for n in names) > 1
        problems = (tr("More than one unit goes by that name. Choose the one that hides it."),)
        return Form(secret.title + note, fields, problems=problems if unclear else ())

    def reveal(self, play: Play, seat: int, secret: Secret) -> None:
        """Carry a secret onto the table without asking anything. Dice that follow come from `Game.due`.

        When the battle is over, every secret that is left comes through here.
        """
        from companion.rules.games import game

        for unit in secret.units:
            game(play.table.game).enlist(play.table, seat, replace(unit, hidden=False))

    def owners_force(self, private: Private) -> Force:
        """For the owner's copy of the cards: the units of the seat's pieces, and then the hidden ones."""
        hidden = [unit for secret in private.held for unit in secret.units]
        units = (*(piece.unit for piece in private.table.pieces(private.seat)), *hidden)
        return replace(private.table.seats[private.seat].force, units=units)

    def replies(self, private: Private) -> list[Button]:
        """Public answers to the reason for a hand-over that reveal nothing, such as "Nobody found"."""
        return []

    def audit(self, private: Private) -> list[str]:
        """At the end: public sentences on whether this seat's replies were true."""
        return []


def _host(private: Private, secret: Secret) -> Piece | None:
    """As chosen, or else the regiment that an imported list has its Fanatics march with."""
    if "host" in secret.data:
        return private.table.find(str(secret.data["host"]))
    listed_with = secret.units[0].attached_to
    return next((piece for piece in private.table.pieces(private.seat) if piece.unit.id == listed_with), None)
