"""A Kill Team battle with ops, told by its mission actions, its kills and who holds the markers."""

from msgspec.structs import replace

from companion.rules.kill_team import objectives, score
from companion.rules.kill_team.vocabulary import WORDS
from tests.scenes import Scene, ready

MARKERS = {"ann": "Ann's marker", "centre": "Centre marker", "bo": "Bo's marker"}


class Mission(Scene):
    """Ann has initiative throughout. With `tac`, her tac op is revealed from the start."""

    def __init__(self, crit="loot", tac="", turning_point=2, start=True, enemy="blades-of-khaine/mixed"):
        super().__init__(*self.forces(enemy))
        self.begin("crit-op").say(crit, *["0"] * (crit != "none"))
        if tac:
            self.reveal(tac)
        for _ in range(turning_point * start):
            self.end()

    @staticmethod
    def forces(enemy="blades-of-khaine/mixed"):
        """A team with no archetypes may take any tac op."""
        return replace(ready("blades-of-khaine/dire-avengers"), data={}), ready(enemy)

    def reveal(self, name, confirm=True):
        self.begin("tac-op", seat=0).say(name)
        return self.apply() if confirm else self

    def buttons(self, piece):
        table = self.table.copy()
        table.set("step", "firefight")
        return {button.label: button for button in self.battle.game.buttons(table, table.piece(piece))}

    def act(self, piece, action, *answers):
        self.begin(self.buttons(piece)[action].call).say(*answers)
        return self.apply() if self.play else self

    def kill(self, killer, victim, *toggles, at=""):
        self.battle.begin(self.buttons(killer)["Shoot"].call, {"depth": "damage"})
        self.say(victim).say(self.play.prompt.most)
        self._answer(toggles, {})
        if at:
            self.select("Ann, ", at)
        self.apply()
        assert not self[victim].count("wounds")
        return self

    def _answer(self, answers, held):
        for marker, holder in held.items():
            self.select(MARKERS[marker], holder)
        for answer in answers:
            self.take(answer) if isinstance(answer, str) else self.select(*answer)
        return self

    def score(self, *answers, **held):
        return self.begin("next")._answer(answers, held).apply()

    def end(self, *answers, **held):
        if self.table.count("turning_point") > 1:
            self.score(*answers, **held)
        else:
            self.begin("next")
        return self.dice("6", "1").say("0")

    def finish(self, *answers, **held):
        return self.begin("close", by="end")._answer(answers, held).apply()

    def vp(self):
        return tuple(score.points(self.table, seat)["crit"] for seat in (0, 1))

    def tac(self):
        return score.points(self.table, 0)["tac"]

    def cards(self):
        return [seat.words("cards") for seat in self.table.seats]

    def markers(self):
        return [button.detail for button in objectives.buttons(WORDS, self.table)]
