"""Playing a battle without a window, the way a player would tell it."""

from pathlib import Path

from companion.battle.dice import with_face
from companion.battle.start import new_battle
from companion.forces.library import Library
from companion.rules.playing.play import Call

PLAYERS = ("Ann", "Bo")


def ready(force_id, version=""):
    return Library(Path("no-library")).force(force_id, version)


class Onlooker:
    """What a test reads of its `battle`, with or without a window."""

    @property
    def table(self):
        return self.battle.table

    @property
    def play(self):
        return self.battle.play

    @property
    def log(self):
        return [line for event in self.battle.log for line in event.lines]

    def __getitem__(self, piece_id):
        return self.table.piece(piece_id)


class Scene(Onlooker):
    """Scene(a, b).begin("shoot", piece="0.1").say("1.2").dice("6431", "52").apply()"""

    def __init__(self, first, second, path=None, **house_rules):
        forces = [ready(force) if isinstance(force, str) else force for force in (first, second)]
        self.battle = new_battle(path, PLAYERS, forces, house_rules, clock=lambda: 1_800_000_000.0)

    def begin(self, action, **args):
        self.battle.begin(action if isinstance(action, Call) else Call(action, args))
        return self

    def set(self, key, value=True):
        """A toggle, an offer, a figure or a correction."""
        self.battle.answer(key, value)
        return self

    def say(self, *answers):
        """Answer the next prompts: a count, an option's id or a piece's id."""
        for answer in answers:
            key = self.play.prompt.key
            self.battle.answer(key, answer)
            assert not (self.play and self.play.prompt and self.play.prompt.key == key), self.play.prompt
        return self

    def dice(self, *rolls):
        """Each roll has exactly the number of dice that the action asks for."""
        for faces in rolls:
            prompt = self.play.prompt
            assert prompt and prompt.dice == len(faces), f"{faces} does not answer {prompt}"
            self.battle.answer(prompt.roll_key, with_face({}, prompt.roll_key, faces))
        return self

    def take(self, label):
        """Take the first offer or toggle whose label starts with this."""
        controls = [control for section in self.play.sections for control in section.controls]
        offers = [offer for offer in self.play.offers if not offer.taken and not offer.why_not]
        found = [each for each in offers + controls if each.label.startswith(label)]
        assert found, f"{label} is not among {[each.label for each in offers + controls]}"
        return self.set(found[0].key)

    def select(self, label, option):
        controls = (control for section in self.play.sections for control in section.controls)
        return self.set(next(control.key for control in controls if control.label.startswith(label)), option)

    def defaults(self):
        while self.play and self.play.prompt and self.play.prompt.default is not None:
            self.say(self.play.prompt.default)
        return self

    def apply(self):
        self.defaults()
        assert self.play.prompt is None, self.play.prompt
        self.battle.apply()
        return self

    def close(self):
        self.battle.close()
