"""Kill Team scenes as short data. docs/testing.md explains how one is written.

Disgustingly Resilient | Fighter v Scout | b1 shoots a1 6432 221 4 5 1; = a1 6
"""

import re
import tomllib
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.forces.packs import built_in, with_includes
from companion.rules.building.pack import Pack
from companion.rules.building.recruit import force_of, recruit
from companion.rules.effects import counters
from companion.rules.games import game
from companion.rules.kill_team import score
from companion.rules.kill_team.footing import ap_left, whose_turn
from companion.rules.kill_team.vocabulary import WORDS
from companion.rules.playing.play import call
from companion.rules.playing.table import Seat, Table
from companion.rules.words import slug
from tests.told import Performance, scenes_in

FOLDER = Path(__file__).parent / "rules" / "kill_team" / "scenes"
GAME = game("kill-team")


scenes_of = partial(scenes_in, FOLDER)


@cache
def opponents():
    text = (FOLDER / "opponents.toml").read_text(encoding="utf-8")
    return with_includes(msgspec.convert(tomllib.loads(text), Pack))


def without(pack, rule_id):
    """The rule is still named, but does nothing. Its tokens stay, since other rules may use them."""
    return replace(pack, rules=tuple(replace(r, clauses=()) if r.id == rule_id else r for r in pack.rules))


def _one(items, word, names):
    """By its whole name, or else by a part that is unique."""
    word = slug(word)
    found = [each for each in items if word in map(slug, names(each))]
    found = found or [each for each in items if any(word in slug(name) for name in names(each))]
    assert len(found) == 1, f"{word} should be one of {[names(each)[0] for each in found or items]}"
    return found[0]


def _force(pack, cast, equipment=()):
    """ "Gunner/flamer, Trooper x3 +mines", or after "PACK:" another team's."""
    other, _, cast = cast.rpartition(":")
    pack = built_in(other.strip()) if other else pack
    cast, *taken = (part.strip() for part in cast.split("+"))
    units = []
    for entry in cast.split(","):
        name, copies = re.fullmatch(r"(.*?)(?: x([0-9]+))?", entry.strip()).groups()
        name, *choices = name.split("/")
        card = _one(pack.datacards, name, lambda card: (card.id, card.name))
        for _ in range(int(copies or 1)):
            units.append(recruit(pack, card, choices or None, beside=units))
    return replace(force_of(pack, pack.id, pack.name, ()), equipment=(*equipment, *taken)), units


def _with_opponents(pack, weapon_rules):
    """For a pack of rules alone: plain operatives, whose weapons have these rules too."""
    cards = tuple(
        replace(card, weapons=tuple(replace(w, rules=(*w.rules, *weapon_rules)) for w in card.weapons))
        for card in opponents().datacards
    )
    return replace(pack, datacards=cards)


class Stage(Performance):
    """Turning point 1 has begun. Everybody is on Engage, side a has initiative, and both have 3 CP."""

    game = GAME
    inches = '"'

    def __init__(self, pack, told):
        ours, theirs = told.cast.split(" v ")
        equipment = [rule.id for rule in pack.rules if rule.id in told.rules and rule.kind == "equipment"]
        shown = [rule for rule in pack.rules if rule.id in told.rules]
        if not pack.datacards:
            pack = _with_opponents(pack, [rule.name for rule in shown if rule.kind == "weapon"])
        ours, _, killzone = ours.partition(" in ")
        sides = _force(pack, ours, equipment), _force(opponents(), theirs)
        self.table = table = Table(GAME.id, (Seat(n, "AB"[n], sides[n][0]) for n in (0, 1)))
        for seat, (_, units) in enumerate(sides):
            for unit in units:
                GAME.enlist(table, seat, unit).set("order", "engage")
        table.agree("killzone", killzone or None)
        GAME.start(table)
        table.marks |= {"turning_point": 1, "initiative": 0, "turn": 0, "step": "firefight"}
        for seat in table.seats:
            seat.set("cp", 3)
        self.play = None
        self.log = []

    def _who(self, word):
        return {"piece": self._id(word)} if self._id(word) else {"seat": "ab".index(word)}

    def _step(self, *words):
        if words[0] == "next":
            return self._do(call("next"), [*words[1:], ">0"], patient=True)
        if words[0] == "end":
            return self._do(call("end"), words[1:])
        who, verb, *rest = words
        args = self._who(who)
        if verb in ("shoots", "fights"):
            self._do(call(verb[:-1], **args), rest)
        elif verb == "uses":
            self._use(args, *rest)
        elif verb in WORDS.actions:
            self._do(call("act", which=verb, **args), rest)
        elif verb in ("activates", "done"):
            self._do(call("activate" if verb == "activates" else "expend", **args), rest)
        elif verb == "wounds":
            self._do(call("wounds", value=int(rest[0]), **args), rest[1:])
        elif verb in ("conceal", "engage"):
            self.table.piece(args["piece"]).set("order", verb)
        elif verb == "order":
            self._do(call("order", **args), rest)
        else:
            counter = counters.counter_of(WORDS, self.table, 0, verb)
            seat = args.get("seat", 0)
            assert verb == "cp" or verb in counters.whole_team(WORDS, self.table, 0).counters, "no such step"
            on = self.table.marked(args.get("piece", str(seat)))
            counters.set_count(WORDS, self.table, seat, counter, on, int(rest[0]))

    def _use(self, args, rule, *tokens):
        """ "RULE/2" is its second button."""
        rule, _, place = rule.partition("/")
        table, made = self.table, call("use", rule=rule, **args)
        book = counters.whole_team(WORDS, table, 0).by_id.get(rule)
        buttons = [n for n, clause in enumerate(book.clauses) if clause.may] if book else []
        made.args.update({"clause": buttons[int(place) - 1]} if place and len(buttons) >= int(place) else {})
        made.args.update({"seat": 0} if book and args.get("piece", "0").startswith("1") else {})
        if any(clause.on == "gambit" for clause in book.clauses) if book else False:
            table.set("step", "gambit")
        self._do(made, tokens)
        self.table.set("step", "firefight")

    def _do(self, made, tokens, patient=False):
        tokens = self._run(made, tokens, partial(self._answer, patient=patient))
        assert not tokens, f"{tokens} left over"
        self._apply()

    def _select(self, name, wanted, answers):
        """ "with=weapon", "reply=weapon" or "Label=option"."""
        name = {"with": "weapon", "reply": "their.weapon"}.get(name, name)
        for control in self._controls():
            named = control.key == name or (control.label and slug(name) in slug(control.label))
            if control.kind == "select" and named:
                answers[control.key] = _one(control.options, wanted, lambda o: (o.id, o.label)).id
                return True
        return False

    def _answer(self, prompt, tokens, answers, patient):
        def mine(fits):
            able = tokens if patient else tokens[:1]
            return tokens.pop(tokens.index(found)) if (found := next(filter(fits, able), None)) else None

        asked = f"{prompt.question} (next: {tokens[:1]})"
        if prompt.kind == "faces":
            faces = mine(str.isdigit)
            assert faces and len(faces) == prompt.dice, asked
            answers[prompt.roll_key] = faces
        elif prompt.kind == "piece":
            answers[prompt.key] = self._id(mine(self._id) or "") or prompt.default
            assert answers[prompt.key] in [option.id for option in prompt.options], asked
        else:
            striking = prompt.key.startswith("step.")
            word = mine(lambda token: token[0] == ">")
            options = [
                o for o in prompt.options if word and (word[1:] == o.id or slug(word) in slug(o.label))
            ]
            options = options or [o for o in prompt.options if word and o.id.startswith(word[1:])]
            assert options or not word, f"{word} not among {[o.id for o in prompt.options]}"
            # In a Fight both strike, criticals first, unless the scene says otherwise.
            answers[prompt.key] = (
                options[0].id if word else prompt.options[0].id if striking else prompt.default
            )
            assert answers[prompt.key], asked

    def _seen(self, *words):
        """Whether it is so, and what was there to see."""
        who, *rest = words
        play, table = self.play, self.table
        texts = {
            "log": lambda: self.log,
            "warning": lambda: [line for section in play.sections for line in section.warnings],
            "offer": lambda: [offer.label for offer in play.offers if not offer.why_not],
            "toggle": lambda: [control.label for control in self._controls()],
            "tag": lambda: [tag.name for section in play.sections for tag in section.tags],
        }
        if who in texts:
            return any(slug(" ".join(rest)) in slug(text) for text in texts[who]()), texts[who]()
        if who == "turn":
            return whose_turn(table) == "ab".index(rest[0]), whose_turn(table)
        args = self._who(who)
        if "seat" in args:
            seat = args["seat"]
            if rest[0] in ("kills", "vp"):
                n = (score.kills if rest[0] == "kills" else score.total)(table, seat)
            else:
                n = counters.count(
                    WORDS, table, seat, counters.counter_of(WORDS, table, seat, rest[0]), table.seats[seat]
                )
            return n == int(rest[1]), n
        return self._of_piece(table.piece(args["piece"]), *rest)

    def _of_piece(self, piece, what, *rest):
        table, wanted = self.table, " ".join(rest)
        if what.isdigit():
            return piece.count("wounds") == int(what), piece.count("wounds")
        if what in ("can", "button"):
            buttons = [b for b in GAME.buttons(table, piece) if slug(b.label) == slug(rest[0])]
            shown = [(b.label, b.detail, b.why_not) for b in buttons]
            if what == "can":
                return any(not b.why_not for b in buttons), shown
            return any(slug(" ".join(rest[1:])) in slug(f"{b.detail} {b.hint}") for b in buttons), shown
        if what == "is":
            badges = [badge.text for badge in GAME.tile(table, piece).badges]
            return slug(wanted) in map(slug, (*badges, piece.unit.datacard)), badges
        if what == "spent":
            return piece.count("activation.ap") == int(wanted), piece.count("activation.ap")
        if what == "ap":
            return ap_left(table, piece) == int(wanted), ap_left(table, piece)
        if what in counters.whole_team(WORDS, table, 0).counters:
            n = counters.count(WORDS, table, 0, counters.counter_of(WORDS, table, 0, what), piece)
            return n == int(wanted), n
        card = GAME.card(table.seats[piece.seat].force, piece.unit, table, piece)
        line = card.profiles[0] if len(rest) == 1 else _one(card.weapons, what, lambda weapon: (weapon.name,))
        label = what if len(rest) == 1 else rest[0]
        value = next(stat.value for stat in line.stats if stat.label == label)
        return value.rstrip('"+') == rest[-1], value


def perform(told, pack=None):
    return Stage(pack or built_in(told.pack), told).perform(told.steps)
