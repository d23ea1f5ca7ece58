import subprocess
import sys
from threading import Event

from companion.ui.odds import at_table
from companion.ui.odds.at_table import TableOdds
from companion.ui.odds.luck import LuckChart
from tests.armies import Unit, sixth
from tests.odds.operatives import force_of, operative
from tests.scenes import Scene


def shooters(weapon="4,3+,3/4"):
    return Scene(force_of(operative(weapon, 8)), force_of(operative("1,6+,1/1", 8)))


def test_odds_are_off_until_the_players_switch_them_on(sit_down, solved):
    player = sit_down(shooters()).tile("0.1")
    assert "kill" not in solved(player).text
    assert player.window.findChild(TableOdds) is None
    assert "18% kill" in solved(player.click("Odds")).text
    assert not player.window.findChild(TableOdds).isVisible()
    assert "kill" not in solved(player.click("Odds")).text


def test_the_histogram_follows_the_dice_as_they_are_typed(sit_down, solved):
    player = sit_down(shooters()).click("Odds").tile("0.1").keys("s")
    odds = solved(player.tile("1.1")).window.findChild(TableOdds)
    assert odds.isVisible() and "Incapacitated: 18%" in odds.text
    assert odds.histograms[0].spreads[0].thresholds == ((5, "injured"), (8, "incapacitated"))
    solved(player.keys("6611"))
    # Both criticals get through unless there is a 6, or two other saves, among three dice.
    assert "Incapacitated: 38%" in odds.text
    solved(player.keys("111"))
    assert "Incapacitated: 100%" in odds.text
    assert not solved(player.press("Enter")).window.findChild(TableOdds).isVisible()


def test_a_re_roll_shows_what_it_is_worth(sit_down, solved):
    player = sit_down(shooters("1,4+,8/8,Balanced")).click("Odds").tile("0.1").keys("s").tile("1.1")
    player.battle.answer("pool", 0)
    assert "+50% kill, +4.0 damage" in solved(player.keys("1")).text
    assert player.window.findChild(TableOdds).best == {"attack.reroll.0"}


def test_strikes_and_blocks_say_how_the_fight_then_ends(sit_down, solved):
    sword, maul = operative("1,3+,2/2", 4, kind="melee"), operative("1,3+,5/5", 8, kind="melee")
    player = sit_down(Scene(force_of(sword), force_of(maul))).click("Odds").tile("0.1").keys("f").tile("1.1")
    text = solved(player.keys("4 4")).text
    assert "falls 0–6" in text and "ends 4–8" in text


def test_a_combat_shows_who_wins_and_who_breaks(sit_down, solved):
    player = sit_down(sixth(Unit("warriors", 5), Unit("halberdiers", 5))).click("Odds").tile("0.1")
    assert "% win" in solved(player).text
    odds = solved(player.keys("f").tile("1.1")).window.findChild(TableOdds)
    assert "Attacker wins the round" in odds.text and "Target breaks or dies" in odds.text
    assert all(histogram.isVisible() for histogram in odds.histograms)


def test_mordheim_shows_the_three_injuries(sit_down, solved):
    player = sit_down(Scene("mercenaries/company", "mercenaries/company"))
    player.click("Odds").tile("0.1").keys("f").tile("1.1")
    text = solved(player).window.findChild(TableOdds).text
    assert all(name in text for name in ("Out of action", "Stunned", "Knocked down"))


def test_play_goes_on_while_a_solver_is_busy_and_its_late_answer_is_dropped(
    sit_down, solved, qtbot, monkeypatch
):
    began, release, real = Event(), Event(), at_table.advise

    def slow(*asked):
        if not began.is_set():
            began.set()
            release.wait(30)
        return real(*asked)

    monkeypatch.setattr(at_table, "advise", slow)
    player = sit_down(shooters()).tile("0.1").click("Odds")
    qtbot.waitUntil(began.is_set)
    solved(player.keys("s").tile("1.1").keys("6611"))
    release.set()
    qtbot.wait(50)
    assert "Incapacitated: 38%" in player.window.findChild(TableOdds).text


def test_the_closing_screen_sets_damage_against_what_was_expected(sit_down, solved):
    scene = shooters("1,4+,3/3").begin("shoot", piece="0.1").say("1.1").set("pool", 0).dice("5").apply()
    luck = solved(sit_down(scene.begin("concede", seat=1))).window.findChild(LuckChart)
    assert [chart.remark for chart in luck.charts] == ["3 dealt, 1.5 expected", "0 dealt, 0.0 expected"]


def test_a_battle_without_odds_loads_neither_numpy_nor_pyqtgraph(home):
    script = """
import pathlib, sys
from PySide6.QtWidgets import QApplication
app = QApplication([])
from companion.rules.games import GAMES
from tests.scenes import Scene
from tests.window import Player
player = Player(pathlib.Path(sys.argv[1]), Scene(*GAMES["kill-team"].demo))
player.tile("0.2").keys("s").tile("1.5").keys("6431")
print([name for name in ("numpy", "pyqtgraph", "companion.odds") if name in sys.modules])
"""
    ran = subprocess.run([sys.executable, "-c", script, str(home)], capture_output=True, text=True)
    assert ran.stdout == "[]\n", ran.stderr
