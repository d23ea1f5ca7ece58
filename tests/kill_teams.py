"""Kill Team scenes, and invented operatives to put in them."""

from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.rules.building.force import Profile, Unit, Weapon
from companion.rules.building.recruit import force_of, recruit
from companion.rules.words import slug
from tests.scenes import Scene, ready

AVENGERS, BANSHEES, SCORPIONS, MIXED = (
    f"blades-of-khaine/{name}"
    for name in ("dire-avengers", "howling-banshees", "striking-scorpions", "mixed")
)


def weapon(line, kind="ranged", name=""):
    """weapon("4,3+,3/4,Rending")"""
    atk, hit, dmg, *rules = line.split(",")
    name = name or ("Gun" if kind == "ranged" else "Blade")
    return Weapon(slug(name), name, kind, {"Atk": atk, "Hit": hit, "Dmg": dmg}, tuple(rules))


def operative(gun="4,3+,3/4", blade="4,4+,3/4", save=4, wounds=12, apl=2, move=6):
    stats = {"APL": str(apl), "Move": f'{move}"', "Save": f"{save}+", "Wounds": str(wounds)}
    weapons = (weapon(gun), weapon(blade, "melee"))
    names = {name for each in weapons for name in each.rules}
    glossary = tuple(rule for rule in built_in("kill-team-weapon-rules").rules if rule.name in names)
    return Unit("trooper", "Trooper", (Profile("trooper", "Trooper", stats),), weapons, glossary=glossary)


def troopers(*units, equipment=()):
    """A team with the universal rules alone: these operatives, and plain ones to make four."""
    units = [*units, *[operative()] * (4 - len(units))]
    numbered = (replace(unit, id=f"trooper-{n}") for n, unit in enumerate(units))
    force = force_of(built_in("kill-team-core"), "troopers", "Troopers", numbered)
    return replace(force, equipment=tuple(equipment))


def team(force_id, *, loadout=None, equipment=None, version=""):
    """A ready team with another loadout for its Exarch, or other equipment."""
    force = ready(force_id, version)
    if loadout:
        pack = built_in("blades-of-khaine")
        card = next(card for card in pack.datacards if card.id == force.units[0].datacard)
        force = replace(force, units=(recruit(pack, card, [loadout]), *force.units[1:]))
    return force if equipment is None else replace(force, equipment=tuple(equipment))


class Firefight(Scene):
    """In the Gambit step of turning point 1: Ann has initiative, and both have 3 CP."""

    def __init__(self, first=None, second=None, path=None, **house_rules):
        rules = {name.replace("_", "-"): value for name, value in house_rules.items()}
        super().__init__(first or troopers(), second or troopers(), path, **rules)
        self.next()

    def next(self, initiative=0):
        return self.begin("next").say(str(initiative))

    def shoot(self, piece, target, **answers):
        return self._attack("shoot", piece, target, answers)

    def fight(self, piece, target, **answers):
        return self._attack("fight", piece, target, answers)

    def _attack(self, action, piece, target, answers):
        self.begin(action, piece=piece).say(target)
        for key, value in answers.items():
            self.set(key.replace("_", "."), value)
        return self

    def act(self, piece, *actions):
        for action in actions:
            self.begin("act", piece=piece, which=action)
        return self

    def use(self, who, rule):
        return self.begin("use", rule=rule, **{"seat" if isinstance(who, int) else "piece": who})

    def wounds(self, piece, value):
        return self.begin("wounds", piece=piece, value=value)

    def engage(self, *pieces):
        for piece in pieces:
            if self[piece].word("order") != "engage":
                self.begin("order", piece=piece)
        return self

    def expend(self, *pieces):
        for piece in pieces:
            self.begin("expend", piece=piece)
        return self

    def expend_all(self, seat):
        return self.expend(*(p.id for p in self.table.pieces(seat) if not p.flag("expended")))

    def cancel(self):
        self.battle.cancel()
        return self

    # What the players see

    def left(self, piece):
        return self[piece].count("wounds")

    def cp(self, seat):
        return self.table.seats[seat].count("cp")

    def badges(self, piece):
        return [badge.text for badge in self.battle.game.tile(self.table, self[piece]).badges]

    def button(self, who, label):
        game, table = self.battle.game, self.table
        buttons = game.seat_buttons(table, who) if isinstance(who, int) else game.buttons(table, self[who])
        return next((button for button in buttons if button.label == label), None)

    def stats(self, piece):
        """The card as it reads now: {"Move": '5" (7", injured)', "Fists Hit": "4+ (3+, injured)"}."""
        piece = self[piece]
        card = self.battle.game.card(self.table.seats[piece.seat].force, piece.unit, self.table, piece)
        lines = [("", card.profiles[0]), *((f"{line.name} ", line) for line in card.weapons)]
        return {
            name + stat.label: f"{stat.value} ({stat.working})" if stat.working else stat.value
            for name, line in lines
            for stat in line.stats
        }

    @property
    def banner(self):
        return self.battle.game.banner(self.table)

    @property
    def available(self):
        """The names of the rules that can be taken now."""
        return {o.label.partition(":")[0] for o in self.play.offers if not (o.taken or o.why_not)}

    def why_not(self, label):
        return next(offer.why_not for offer in self.play.offers if offer.label.startswith(label))

    def figure(self, key):
        found = next(f for section in self.play.sections for f in section.figures if f.key == key)
        return f"{found.text} ({found.working})" if found.working else found.text

    @property
    def tags(self):
        return [tag.name for tag in self.play.sections[-1].tags]

    @property
    def controls(self):
        return [control.label for section in self.play.sections for control in section.controls]

    @property
    def warnings(self):
        return " ".join(warning for section in self.play.sections for warning in section.warnings)

    @property
    def results(self):
        """What each roll has come to."""
        return [row.summary for section in self.play.sections for row in section.rows]

    @property
    def damage(self):
        return int(self.play.verdict.figure)

    @property
    def options(self):
        return [option.id for option in self.play.prompt.options]


def duel(attacker, target=None, **house_rules):
    """Trooper 0.1 and trooper 1.1 with these profiles, the second on Engage."""
    return Firefight(troopers(attacker), troopers(target or operative()), **house_rules).engage("1.1")
