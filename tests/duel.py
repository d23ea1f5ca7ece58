"""A fifth game, invented and tiny, so that the shared parts are tested apart from any real game's rules.

A duellist throws three dice. Each 4 or 5 does 1 wound and each 6 does 2; a shield stops one.
"""

from companion.rules.building.force import FORCE_FORMAT, Force, Profile, Unit
from companion.rules.game import Game
from companion.rules.playing.derived import printed
from companion.rules.playing.play import call, faces_from
from companion.rules.showing.panel import Band, Option, Tag
from companion.rules.showing.views import Badge, Banner, Button, Gauge, HouseRule, Score, Side, Tile, Topic


def force(size=3, name="Duellist"):
    profile = Profile("main", name, {"Hit": "4+", "Wounds": "10"})
    units = tuple(Unit(f"u{n}", name, (profile,)) for n in range(size))
    return Force(FORCE_FORMAT, "duellists", "duel", "Duellists", units)


def throw(play):
    piece = play.piece
    target = play.pick("target", "At whom?", play.table.pieces(1 - piece.seat))
    play.section("{a} throws at {b}", a=piece, b=target)
    play.tag("Keen", "A 6 does two wounds.")
    dice = play.figure("dice", "Dice", 3, least=1, most=20)
    hit = play.figure(
        "hit", "Hit", printed(4).under(play.table.effects(piece.id), "Hit"), "+", least=2, most=6
    )
    shield = play.toggle("cover", "Shield")
    if play.depth == "damage":
        damage = play.count("damage", "Wounds", 20)
    else:
        bands = [Band("sixes", (6,), "critical"), Band("hits", faces_from(hit, 6))]
        row = play.roll("throw", "Throw", dice, bands, seat=piece.seat)
        faces = list(row.faces)
        for n, die in enumerate(row.dice):
            die.reroll = die.free_reroll = f"luck:{n}"
            if play.offer(die.reroll, "Luck", listed=False):
                die.look = "spent"
                faces[n] = play.roll(f"again:{n}", "Luck", 1, bands, into=row).faces[0]
        damage = max(0, sum((face >= hit) + (face == 6) for face in faces) - shield)
    if play.offer("duck", "Duck", "halves it", seat=target.seat):
        damage //= 2
    target.set("wounds", max(0, target.count("wounds") - damage))
    play.conclude(f"{target.count('wounds')} wounds left", figure=str(damage), unit="damage")
    play.say(f"{piece.name} does {damage} to {target.name}.")


def set_wounds(play):
    play.piece.set("wounds", play.args["value"])
    play.say(f"{play.piece.name} has {play.args['value']} wounds.")


def set_points(play):
    play.seat.set("points", play.args["value"])
    play.say(f"{play.seat.name} has {play.args['value']} VP.")


def guard(play):
    play.piece.set("guard", not play.piece.flag("guard"))
    play.say(f"{play.piece.name} changes stance.")


def next_bout(play):
    play.table.add("bout")
    play.table.set("toss", play.table.house_rule("toss"))
    play.say(f"Bout {play.table.count('bout')} begins.")


def toss(play):
    play.section("The toss")
    play.say(f"The toss is a {play.die('toss', 'Toss')}.")
    play.table.set("toss", False)


def end(play):
    play.table.set("over", True)
    play.say("The duel ends.")


class Duel(Game):
    id = "duel"
    actions = {
        "throw": throw,
        "shoot": throw,
        "wounds": set_wounds,
        "points": set_points,
        "guard": guard,
        "next": next_bout,
        "toss": toss,
        "end": end,
    }
    stat_labels = ("Hit", "Wounds")
    weapon_labels = ()
    modifiable = ("Hit",)

    def start(self, table):
        table.set("bout", 1)

    def muster(self, table, piece):
        piece.set("wounds", 10)

    def due(self, table):
        return call("toss") if table.flag("toss") else None

    def house_rules(self):
        return [HouseRule("toss", "A toss", "Each bout starts with a die.")]

    def durations(self):
        return [Option("battle", "The whole duel")]

    def banner(self, table):
        return Banner(f"Bout {table.count('bout')}", buttons=(Button("Next bout", call("next"), "N"),))

    def side(self, table, seat):
        return Side((Gauge("VP", table.seats[seat].count("points"), 20, call("points", seat=seat)),))

    def tile(self, table, piece):
        wounds = Gauge("Wounds", piece.count("wounds"), 10, call("wounds", piece=piece.id))
        stance = Badge(
            "On guard" if piece.flag("guard") else "Open", "shield", call=call("guard", piece=piece.id)
        )
        return Tile(piece.unit.nickname or piece.unit.name, wounds, (stance,), gone=not wounds.value)

    def buttons(self, table, piece):
        return [Button("Throw", call("shoot", piece=piece.id))]

    def score(self, table):
        return Score("The duel is over", (("VP", *(str(seat.count("points")) for seat in table.seats)),))

    def progress(self, table):
        return {"Wounds": tuple(sum(p.count("wounds") for p in table.pieces(seat)) for seat in (0, 1))}

    def card(self, force, unit, table=None, piece=None):
        return self.plain_card(force, unit)

    def recognise(self, name):
        return Tag("Keen", "A 6 does two wounds.") if name == "Keen" else None

    def reference(self):
        return [Topic("Keen", "A 6 does two wounds."), Topic("Shield", "It stops one wound.")]


GAME = Duel()
