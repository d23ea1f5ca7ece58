"""The chess clock, a battle's report, the players' records and the ops' cards."""

import io
from contextlib import closing

from pypdf import PdfReader

from companion.battle import records, report
from companion.battle.chess_clock import ChessClock
from companion.battle.shelf import Shelf
from companion.cards.battle_report import report_pages
from companion.cards.deck import Deck
from companion.cards.options import PrintOptions
from companion.cards.output import pdf
from companion.forces.packs import parse_pack
from companion.rules.playing.play import call
from tests.ops import Mission
from tests.scenes import Scene, ready
from tests.test_manual import blocks

TEAMS = "blades-of-khaine/dire-avengers", "kommandos/team"


def looted():
    """Ann loots once in turning point 2, and twice in 3."""
    scene = Mission("loot").act("0.1", "Loot", "0").end()
    return scene.act("0.1", "Loot", "0").act("0.2", "Loot", "centre").end().finish()


def test_the_clock_runs_for_whoever_is_to_act_and_stops_for_a_pause_or_a_break():
    scene = Scene(*TEAMS, **{"chess-clock": "45"})
    clock, now = ChessClock(scene.battle), [0]
    scene.battle.clock = lambda: now[0]

    def after(seconds):
        now[0] += seconds
        return [45 * 60 - clock.left(seat) for seat in (0, 1)]

    assert after(300) == [0, 0]
    scene.begin("activate", piece="0.1")
    assert after(60) == [60, 0]
    scene.begin("expend", piece="0.1")
    assert after(30) == [60, 30]
    scene.begin("pause-clock", value=True)
    assert after(500) == [60, 30]
    scene.begin("pause-clock", value=False)
    assert after(9999) == [60, 30 + 20 * 60]
    assert [ChessClock(scene.battle).left(seat) for seat in (0, 1)] == [clock.left(0), clock.left(1)]


def test_the_clock_shows_under_each_name_and_a_click_pauses_it(sit_down):
    player = sit_down(Scene(*TEAMS, **{"chess-clock": "45"}))
    assert player.text.count("45:00") == 2
    assert player.click("side:0:0").table.flag("clock_paused")


def test_the_report_gives_vp_by_op_and_turning_point(themed):
    battle = looted().battle
    assert "| Crit op | 0 | 1 | 2 | 0 | 3 |" in report.markdown(battle)
    pages = PdfReader(io.BytesIO(pdf(report_pages(battle, PrintOptions()), "", False))).pages
    first, rest = (
        " ".join(" ".join(p.extract_text() for p in part).split()) for part in (pages[:1], pages[1:])
    )
    assert "Ann wins 3 to 0" in first and "Crit op 0 1 2 0 3" in first and "The crit op is Loot." in rest


def test_the_result_shows_vp_by_turning_point(sit_down):
    assert "Crit op 0 1 2 0 3" in sit_down(looted()).text


def test_a_record_counts_finished_battles_by_team_opponent_and_op(tmp_path, sit_down):
    shelf, forces = Shelf(tmp_path / "home"), [ready(each) for each in TEAMS]
    for players, loser in ((("Ann", "Bo"), 1), (("Cy", "ann"), 1), (("Ann", "Bo"), 1), (("Ann", "Bo"), None)):
        with closing(shelf.start(players, forces, {})) as battle:
            battle.begin(call("crit-op"), {"crit-op": "loot", "holder": "0"})
            if loser is not None:
                battle.begin(call("concede", seat=loser))
    for _ in range(2):  # the second time from the cache
        lines = records.record(shelf.results(), "Ann")
        assert {(line.heading, line.name): (line.won, line.lost) for line in lines} == {
            ("", "Ann"): (2, 1),
            ("team", "Blades of Khaine"): (2, 0),
            ("team", "Kommandos"): (0, 1),
            ("opponent", "Bo"): (2, 0),
            ("opponent", "Cy"): (0, 1),
            ("enemy", "Kommandos"): (2, 0),
            ("enemy", "Blades of Khaine"): (0, 1),
            ("crit", "Loot"): (2, 1),
        }


def test_the_chosen_ops_print_as_cards_and_no_other(themed):
    table = Mission("loot", "Flank").table
    ops = [
        [card.title for rule, card in Deck.of_seat(table, n, str).rule_cards if "-op" in rule.kind]
        for n in (0, 1)
    ]
    assert ops == [["Loot", "Flank"], ["Loot"]]


def test_next_seasons_ops_are_picked_on_the_new_battle_page_and_stay_for_a_rematch(sit_down):
    rule = next(text for text in blocks("toml") if "crit-op" in text)
    player = sit_down()
    player.window.library.save_pack(
        parse_pack(f'format = 2\nid = "next"\ngame = "kill-team"\nname = "Next season"\n{rule}'.encode(), "")
    )
    player.window.set_up()
    player.settle().window.page.missions.setFocus()
    player.press("Down").click("Start the battle")
    assert [op.name for op in player.table.seats[1].force.missions] == ["Beacons"]
    player.window.run("rematch")
    assert [op.name for op in player.table.seats[0].force.missions] == ["Beacons"]
