import pytest

from tests.forces.importers import made_up
from tests.ui.importing.test_flow import drop
from tests.ui.library.hands import Hands
from tests.ui.printing.test_print_window import shown

HOLDS = "What the library holds"


@pytest.fixture
def player(themed, qtbot, home):
    """In the library."""
    player = Hands(home)
    yield player.keys("f")
    player.close()


def read_the_report(player, qtbot):
    qtbot.waitUntil(lambda: getattr(player.front, "report", None) is not None, timeout=30_000)
    return player.settle().press("Enter")


def test_the_import_button_brings_a_roster_into_the_list_and_print_shows_its_cards(player, qtbot, desk):
    (path,) = desk.put({"list.ros": made_up.NIGHT_SHIFT})
    read_the_report(player.click("Import").file(path), qtbot).row(HOLDS, "Night Shift").click("Print")
    assert any("Old Tom's heir" in card and "Wick hook" in card for card in shown(player))


def test_a_correction_outlasts_dropping_the_catalogue_again(player, qtbot, desk):
    files = made_up.IMPORTS["kill-team-catalogue"]
    read_the_report(drop(player, desk.put(files)), qtbot)
    player.open("Linkboy", "Datacards").fill("Wounds", "9").click("Done")
    newer = {"lamplighters.cat": made_up.LAMPLIGHTERS.replace(">5+<", ">4+<")}
    read_the_report(drop(player, desk.put(newer)), qtbot).row(HOLDS, "Linkboy")
    assert "Save 4+, Wounds 9" in player.card
