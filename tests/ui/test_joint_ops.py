"""Joint Ops in the window: the app plays the non-player operatives, with dice that the test gives it."""

from random import Random

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.odds.opponent import next_answer
from companion.rules.building.recruit import recruit
from companion.rules.kill_team.joint_ops import to_budget, wounds_of
from companion.rules.playing.play import call
from tests.hand_overs import hand_over
from tests.random_player import respond, step
from tests.scenes import Scene, ready

TEAM = "blades-of-khaine/dire-avengers"


def horde(*datacards):
    pack = built_in("joint-ops-2024")
    cards = {card.id: card for card in pack.datacards}
    units = [replace(recruit(pack, cards[each]), id=f"u{n}") for n, each in enumerate(datacards)]
    return replace(ready("joint-ops-2024/mixed"), units=tuple(units))


@pytest.fixture
def their_dice(monkeypatch):
    faces = []
    monkeypatch.setattr("random.SystemRandom.choices", lambda _, __, k: [faces.pop(0) for _ in range(k)])
    return faces


@pytest.fixture
def against(sit_down, their_dice):
    """The enemy wins the roll-off by 6 to 1, and the players pass their gambit."""

    def start(*datacards):
        their_dice.append("6")
        return sit_down(Scene(ready(TEAM), horde(*datacards))).keys("n1").defaults().keys("e")

    return start


@pytest.mark.parametrize("force", ["mixed", "brawlers", "marksmen"])
def test_a_force_is_made_to_a_wounds_budget(force):
    whole = ready(f"joint-ops-2024/{force}")
    assert wounds_of(whole) == 90
    for budget in (7, 45, 77, 90, 140):
        made = to_budget(whole, budget)
        assert budget - 7 < wounds_of(made) <= budget
        cards = [unit.datacard for unit in made.units]
        assert cards.count("marksman-trooper") >= 2 * cards.count("marksman-specialist")


def test_the_budget_is_typed_on_the_new_battle_page(sit_down):
    player = sit_down()
    player.window.set_up()
    enemy = player.settle().window.page.seats[1]
    enemy.search.setFocus()
    player.keys("brawlers").press("Down")
    enemy.budget.setFocus()
    enemy.budget.selectAll()
    player.keys("28").click("Start the battle")
    assert [piece.unit.name for piece in player.table.pieces(1)] == [
        "Brawler Heavy",
        *["Brawler Trooper"] * 2,
    ]


def test_they_take_initiative_pass_their_gambits_and_have_no_cp(against):
    table = against("brawler-trooper").table
    assert (table.count("initiative"), table.word("step"), table.count("turn")) == (1, "firefight", 1)
    assert [seat.count("cp") for seat in table.seats] == [3, 0]


def test_a_brawler_out_of_reach_moves_twice_on_conceal(against):
    player = against("brawler-trooper").keys("e").press("Enter")
    assert "control range?" in player.text
    player.keys("n")
    assert "with a Charge?" in player.text
    player.keys("n e")
    assert [line.split(": ")[1] for line in player.log if "up to" in line] == [
        'Reposition, up to 6".',
        'Dash, up to 3".',
    ]
    assert (player["1.1"].word("order"), player["1.1"].flag("expended")) == ("conceal", True)


def test_a_brawler_charges_re_rolls_its_commonest_miss_and_strikes_to_kill(against, their_dice):
    player = against("brawler-tough").keys("e").press("Enter").keys("ny e")
    assert "Wounded, controlling an objective, ready. (Unconfirmed.)" in player.text
    their_dice += "2241" + "65"
    player.tile("0.2").defaults().keys("1" * player.play.prompt.dice).defaults().press("Enter")
    # Ceaseless turns the two 2s into a 6 and a 5: 5 + 4 damage kills an Avenger of 8 Wounds.
    assert (their_dice, player["0.2"].count("wounds"), player["1.1"].word("order")) == ([], 0, "engage")


def test_a_marksman_heavy_shoots_twice_and_then_moves(against, their_dice):
    player = against("marksman-heavy")
    their_dice += "1111" * 2
    player.keys("e").press("Enter").keys("ny").tile("0.1").defaults().press("Enter")
    player.keys("ey").tile("0.1").defaults().press("Enter").keys("e")
    assert sum("Heavy #1 shoots" in line for line in player.log) == 2
    assert any("Reposition" in line for line in player.log) and player["1.1"].flag("expended")


def test_a_marksman_in_control_range_falls_back(against):
    player = against("marksman-warrior").keys("e").press("Enter").keys("y")
    assert any("Fall Back" in line for line in player.log) and player["1.1"].word("order") == "conceal"


def test_the_app_rolls_their_saves_and_the_last_kill_completes_a_breach(against, their_dice):
    player = against("brawler-trooper").keys("m").click("Breach")
    their_dice += "111"
    player.tile("0.2").keys("s").tile("1.1").keys("6666").defaults().press("Enter")
    assert not player["1.1"].count("wounds") and not their_dice
    player.keys("n").press("Enter")
    assert "The mission is complete" in player.text


@pytest.mark.parametrize("force", ["mixed", "brawlers", "marksmen"])
def test_whole_turning_points_play_out_with_random_answers(force, runs):
    chance = Random(force)
    battle = Scene(TEAM, f"joint-ops-2024/{force}").battle
    for _ in range(runs(60, 600)):
        onward = battle.game.banner(battle.table).buttons[0].call
        battle.begin(onward) if onward.action == "behave" else step(battle, chance, hand_over)
        while battle.play:
            answer = next_answer(battle, 1, chance, waits=False)
            battle.answer(*answer) if answer else respond(battle, chance)
        if battle.over:
            break
    assert any("is done." in line for event in battle.log for line in event.lines)
    assert not any("all the same" in line for e in battle.log if e.call == call("behave") for line in e.lines)
