"""The two worked battles of Approved Ops, played in the window with keys and clicks."""

from random import Random

import pytest

from companion.forces.packs import built_in
from companion.rules.kill_team.footing import ready
from tests.scenes import Scene


class Referee:
    def __init__(self, player):
        self.player = player

    def operative(self, seat, part, nth=0):
        return [p.id for p in self.player.table.pieces(seat) if part.lower() in p.name.lower()][nth]

    def confirm(self):
        """Takes the default, or else the first way, of whatever the teams' own rules ask."""
        player = self.player
        while player.play:
            assert player.inputs < 1000
            prompt = player.play.prompt
            if prompt is None or prompt.default is not None:
                player.press("Enter")
            elif prompt.kind == "faces":
                player.keys("1")
            elif prompt.kind == "piece":
                player.tile(prompt.options[0].id)
            else:
                player.click(f"option:{prompt.options[0].id}")
        return self

    def set_up(self, crit_op):
        self.confirm().player.click("Choose the crit op").click(f"option:{crit_op}").keys("q")
        self.confirm()
        return self

    def reveal(self, seat, op):
        self.player.keys("[]"[seat]).click("Name the tac op aloud").click(f"option:{op}").press("Enter")
        return self

    def act(self, piece, action, marker=None):
        player = self.player.tile(piece)
        if player.table.word("step") == "gambit":
            player.keys("ee")
        player.tile(piece).click(action)
        if marker and player.play and player.play.prompt:
            player.click(f"option:{marker}")
        return self.confirm()

    def kill(self, killer, victim, toggle=""):
        player = self.player.tile(killer).keys("s").tile(victim)
        while player.play.prompt.kind != "count" or "total" not in player.play.prompt.key:
            assert player.inputs < 1000
            player.keys("d")
        player.keys(str(player[victim].count("wounds")))
        if player.play.prompt and player.play.prompt.kind == "count":
            player.press("Enter")
        if toggle:
            player.click(toggle)
        assert not self.confirm().player[victim].count("wounds")
        return self

    def held(self, **markers):
        """Opens the end of the turning point, and says who holds each marker."""
        player = self.player.keys("n")
        now = player.table.count("turning_point")
        for marker, holder in markers.items():
            player.click(f"control:control.{now}.{marker}.asked:{holder}")
        return self

    def confirm_scores(self):
        return self.player.press("Enter")

    def roll_off(self, returning=None):
        """Only the one that is named makes its Reanimation roll."""
        player = self.player.keys("61q")
        while returning and not player.play.table.piece(returning).count("wounds"):
            assert player.inputs < 1000
            player.tile(returning) if player.play.prompt.kind == "piece" else player.keys("6")
        return self.confirm()

    def name_primaries(self, *ops):
        for op in ops:
            self.player.click("Name ").click(f"option:{op}")
        return self.player.text


def test_secure_ends_17_to_14(sit_down):
    player = sit_down(Scene("angels-of-death/team", "kommandos/team"))
    game = Referee(player).set_up("secure")
    squig = game.operative(1, "squig")
    orks = [p.id for p in player.table.pieces(1) if p.id != squig]
    assert len(orks) == 10
    player.keys("n 42").click("Bo: Re-roll card").keys("3 q")
    player.keys("n 32").click("Bo: +1 card").keys("q")
    assert [seat.words("cards") for seat in player.table.seats] == [("2",), ()]

    game.act("0.1", "Secure", "0").act(orks[0], "Secure", "centre").act(orks[1], "Secure", "1")
    game.reveal(1, "Plant Devices").act(orks[0], "Plant Device", "centre")
    game.kill("0.4", orks[9]).reveal(0, "Dominate").kill("0.5", orks[8]).kill("0.6", orks[7])
    game.kill("0.1", squig).kill("0.1", orks[6]).kill("0.2", orks[5])
    before = player.inputs
    game.held(centre="1+")
    player.press("Enter")
    assert player.inputs - before <= 8

    game.roll_off().act("0.1", "Secure", "centre").act(orks[0], "Plant Device", "0")
    game.kill("0.1", orks[4]).kill("0.3", orks[3])
    for marine in ("0.4", "0.5", "0.6"):
        game.kill(orks[1], marine)
    game.held(centre="0+").player.press("Enter")
    game.roll_off().act(orks[0], "Secure", "centre").kill("0.2", orks[2])
    game.held(centre="1").player.press("Enter")
    assert "Ann wins 17 to 14" in game.name_primaries("kill", "crit")


def test_data_ends_14_all(sit_down):
    player = sit_down(Scene("hierotek-circle/team", "death-korps/team"))
    game = Referee(player).set_up("data")
    cryptek, (first, second) = "0.1", (game.operative(0, "immortal", n) for n in (0, 1))
    others = [p.id for p in player.table.pieces(0) if p.id not in (cryptek, first, second)]
    deathmark, runner = game.operative(0, "deathmark"), game.operative(0, "apprentek")
    carrier, searcher, *_ = (piece for piece in others if piece not in (deathmark, runner))
    assert (len(player.table.pieces(1)), player[cryptek].count("wounds")) == (14, 14)
    player.keys("n")
    game.roll_off().player.keys("n")
    game.roll_off().act(runner, "Compile Data", "0").act(carrier, "Compile Data", "centre")
    game.act("1.1", "Compile Data", "1").reveal(0, "Retrieval")
    game.act(deathmark, "Retrieve", "0").act(searcher, "Retrieve", "centre")
    for n in range(8, 15):
        game.kill(first, f"1.{n}")
    game.kill("1.2", deathmark).kill("1.3", carrier).held().confirm_scores()

    game.roll_off(deathmark)
    game.act(runner, "Compile Data", "0").act("1.1", "Compile Data", "1").act("1.2", "Compile Data", "centre")
    game.act(deathmark, "Retrieve", "1").reveal(1, "Rout")
    game.kill("1.3", cryptek, "Rout").kill("1.4", first, "Rout").held().confirm_scores()

    game.roll_off(carrier).act(runner, "Compile Data", "0").act(carrier, "Send Data", "0")
    game.act("1.1", "Send Data", "1").act("1.2", "Send Data", "centre").kill("1.3", second, "Rout")
    game.held().confirm()
    assert "A draw at 14 each" in game.name_primaries("tac", "kill")


@pytest.mark.parametrize(
    "teams",
    [("plague-marines", "pathfinders"), ("blooded", "plague-marines"), ("pathfinders", "pathfinders")],
)
def test_a_whole_battle_between_teams_with_their_own_rules(teams, sit_down, runs):
    chance = Random(str(teams))
    player = sit_down(Scene(*(f"{team}/{built_in(team).forces[0].id}" for team in teams)))

    def play_out():
        while player.play:
            prompt = player.play.prompt
            if prompt and prompt.kind == "faces":
                player.keys(chance.choice("123456"))
            elif prompt and prompt.default is None:
                option = chance.choice(prompt.options).id
                player.tile(option) if prompt.kind == "piece" else player.click(f"option:{option}")
            else:
                player.press("Enter")

    for _ in range(4):
        play_out()
        player.keys("n")
        play_out()
        for turn in range(runs(2, 30)):
            if able := ready(player.table, turn % 2):
                player.tile(chance.choice(able).id).keys(chance.choice("sf"))
                play_out()
    player.keys("n")
    play_out()
    assert player.battle.over and player.table.count("turning_point") == 4 and "Total VP" in player.text
    assert sum(" shoots " in line or " fights " in line for line in player.log) >= 8
