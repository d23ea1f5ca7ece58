"""Armies and battles of the two ranked games, put together for a scene."""

import re

from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.rules.building.force import Profile, Rule
from companion.rules.building.recruit import force_of, options_of, recruit
from companion.rules.ranked.regiment import Regiment
from companion.rules.words import slug
from tests.scenes import Scene

PACKS = {"warhammer-6": ("dark-elves", "empire"), "old-world": ("vampire-counts", "empire-of-man")}
_STRIKE = re.compile(r"(.*) at .*?, (\d+) (attack|hit)s?:")
COMMAND = ("champion", "standard-bearer", "musician")


class Unit:
    """Unit("halberdiers", 20, "champion", rules=["Stubborn"], WS=5): a datacard with any changes."""

    def __init__(self, card, size=None, *choices, rules=(), without=(), weapons=(), traits=None, **stats):
        self.card, self.size, self.choices = card, size, choices
        self.rules, self.without, self.weapons, self.traits, self.stats = (
            rules,
            without,
            weapons,
            traits,
            stats,
        )

    def built(self, game, beside):
        packs = map(built_in, PACKS[game])
        pack, card = next((p, card) for p in packs for card in p.datacards if card.id == self.card)
        unit = recruit(pack, card, self.choices, self.size, beside)
        main, *others = unit.profiles
        fields = {name: value for name, value in self.stats.items() if name.islower()}
        stats = main.stats | {
            label: str(figure) for label, figure in self.stats.items() if label not in fields
        }
        rules = [rule for rule in unit.rules if rule.name not in self.without]
        return replace(
            unit,
            hidden=False,
            profiles=(Profile(main.id, main.name, stats), *others),
            rules=(*rules, *(Rule(slug(name), name) for name in self.rules)),
            weapons=tuple(self.weapons) or unit.weapons,
            traits=unit.traits | (self.traits or {}),
            **fields,
        )


def army(game, seat, units):
    built = []
    for unit in units if isinstance(units, list) else [units]:
        built.append(unit.built(game, built))
    return force_of(built_in(PACKS[game][seat]), f"army-{seat}", f"Army {seat + 1}", built)


def every_unit(pack_id, chance):
    """One of each datacard, with options taken at random."""
    pack, units = built_in(pack_id), []
    for card in pack.datacards:
        groups = options_of(pack, card)
        taken = [
            c
            for g in groups
            for c in chance.sample(g.choices, chance.randint(g.least, g.most or len(g.choices)))
        ]
        units.append(recruit(pack, card, [choice.id for choice in taken], None, units))
    return force_of(pack, "every-unit", "Every unit", units)


class Field(Scene):
    """A scene with what a player would read off the screen."""

    def unit(self, piece_id):
        return Regiment(self.table, self[piece_id])

    def fight(self, piece_id="0.1", target="1.1", charged=True):
        self.begin("fight", piece=piece_id)
        if self.play.prompt and self.play.prompt.key == "target":
            self.say(target)
            if not charged:
                self.set(f"charged.{piece_id}", False)
        return self

    def shoot(self, piece_id="0.1", target="1.1"):
        return self.begin("shoot", piece=piece_id).say(target)

    def charge(self, piece_id="0.1", target="1.1", **answers):
        self.begin("charge", piece=piece_id).say(target)
        for key, value in answers.items():
            self.set(key, value)
        return self

    def figure(self, label):
        """The latest figure with that label."""
        return [each for section in self.play.sections for each in section.figures if each.label == label][-1]

    def put(self, label, value):
        return self.set(self.figure(label).key, value)

    def choose(self, label, option):
        control = [c for section in self.play.sections for c in section.controls if c.label == label][-1]
        return self.set(control.key, next(each.id for each in control.options if each.label == option))

    @property
    def heading(self):
        return "".join(span.text for span in self.play.sections[-1].title)

    @property
    def rolling(self):
        """("To hit", "12 dice, 3+")"""
        row = self.play.sections[-1].rows[-1]
        return row.label, row.detail

    @property
    def offers(self):
        return [offer.label for offer in self.play.offers if not offer.why_not]

    @property
    def warnings(self):
        return [warning for section in self.play.sections for warning in section.warnings]

    def result(self, seat):
        """A side's combat result by its items, without those at zero."""
        figures = [f for section in self.play.sections for f in section.figures]
        return {f.label: f.value for f in figures if f.key.startswith(f"result.{seat}.") and f.value}

    def misses(self):
        """Every count from here on is zero, up to the first roll that has to be typed."""
        while self.play.prompt and self.play.prompt.kind == "count":
            self.say(0)
        return self

    def badges(self, piece_id):
        return [badge.text for badge in self.battle.game.tile(self.table, self[piece_id]).badges]

    def button(self, piece_id, label):
        return next(b for b in self.battle.game.buttons(self.table, self[piece_id]) if b.label == label)

    def card(self, piece_id):
        piece = self[piece_id]
        return self.battle.game.card(self.table.seats[piece.seat].force, piece.unit, self.table, piece)

    def stat(self, piece_id, label):
        return next(stat.value for stat in self.card(piece_id).profiles[0].stats if stat.label == label)

    def onward(self, action="next-turn", **args):
        """Walk the bar, and put off whatever it asks."""
        self.begin(action, **args)
        self.battle.cancel()
        return self


def sixth(first, second, **house_rules):
    return Field(army("warhammer-6", 0, first), army("warhammer-6", 1, second), **house_rules)


def old_world(first, second, **house_rules):
    return Field(army("old-world", 0, first), army("old-world", 1, second), **house_rules)


def cells(chart):
    """(row, column, figure) for a chart of single digits, counted from 1."""
    rows = enumerate(chart.split(), 1)
    return [(down, across, int(figure)) for down, row in rows for across, figure in enumerate(row, 1)]


def order(scene):
    """Who strikes, when everybody misses."""
    return [found[1] for line in scene.misses().play.lines if (found := _STRIKE.match(line))]


def attacks(scene):
    """How many attacks each striker makes, when everybody misses."""
    return {found[1]: int(found[2]) for line in scene.misses().play.lines if (found := _STRIKE.match(line))}
