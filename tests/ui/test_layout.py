"""Down to a small window, busy screens keep their title, dice and question in sight and cut no words."""

from itertools import cycle, islice

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from companion.ui import theme
from companion.ui.kit.base import FINGER
from tests.armies import Field, Unit, sixth
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, Firefight, operative, troopers
from tests.scenes import ready

PINNED = ("heading", "step", "roll:0", "roll:1", "asking", "result", "bar", "foot")
SCREENS = {"laptop": (1366, 768, 0), "laptop at 150%": (1366, 768, 3), "1080p at 200%": (960, 500, 0)}


def grown(force_id, size):
    force = ready(force_id)
    units = islice(cycle(unit for unit in force.units if not unit.hidden), size)
    return replace(force, units=tuple(replace(unit, id=f"u{n}") for n, unit in enumerate(units)))


def busiest_fight():
    return Firefight(grown(BANSHEES, 14), grown(MIXED, 14))


def busiest_combat():
    return Field(grown("vampire-counts/hunt", 15), grown("empire-of-man/muster", 15))


def on(player, screen):
    width, height, steps = SCREENS[screen]
    player.window.resize(width, height)
    player.settle().press(*["Ctrl+="] * steps)
    assert (*player.window.size().toTuple(), theme.appearance().zoom) == (
        width,
        height,
        150 if steps else 100,
    )
    return player


def check(player):
    assert player.hidden_text(*PINNED) == []
    least = theme.px(FINGER)
    controls = [part for part in player.parts if part.inherits("QAbstractButton")]
    assert [part.objectName() for part in controls if min(part.width(), part.height()) < least] == []


@pytest.mark.parametrize("screen", SCREENS)
def test_the_busiest_fight(sit_down, screen):
    player = on(sit_down(busiest_fight()), screen)
    check(player)
    player.tile("0.1").keys("f").tile("1.1")
    die = player.find("die:" + player.play.prompt.key + ":0")
    size = die.view.size
    for face in "65421 65321".replace(" ", ""):
        check(player)
        player.keys(face)
    while player.play.prompt:
        check(player)
        assert die.view.size == size
        player.press("Enter")
    check(player)
    check(player.press("Enter"))


@pytest.mark.parametrize("screen", SCREENS)
def test_the_busiest_combat(sit_down, screen):
    player = on(sit_down(busiest_combat()), screen).tile("0.5").keys("f").tile("1.1")
    while prompt := player.play.prompt:
        check(player)
        player.keys(str(min(2, prompt.most)) if prompt.kind == "count" else "4" * (prompt.kind == "faces"))
        if prompt.kind == "choice":
            player.click(f"option:{prompt.options[0].id}")
    check(player)


@pytest.mark.parametrize("screen", SCREENS)
def test_home_and_the_result(sit_down, screen):
    player = on(sit_down(), screen)
    assert player.hidden_text("home") == []
    player.keys("2[").click("Concede").press("Enter")
    assert "Rematch" in player.text
    assert player.hidden_text("top") == []


@pytest.mark.parametrize("scene", [busiest_fight, busiest_combat])
def test_both_sides_show_whole_on_a_laptop(sit_down, scene):
    assert sit_down(scene()).hidden_text("column:0", "column:1") == []


def test_in_a_small_window_the_selected_model_comes_into_sight(sit_down):
    player = on(sit_down(busiest_fight()), "1080p at 200%")
    assert player.hidden_text("tile:0.14") != []
    assert player.keys("14").hidden_text("tile:0.14") == []


def test_words_without_room_are_noticed(sit_down):
    player = sit_down(busiest_fight()).keys("1f1")
    player.window.page.stage.find("question").resize(40, 20)
    assert [key for key, *_ in player.hidden_text()] == ["question"]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_click_on_the_left_or_middle_of_a_tile_only_selects(sit_down, screen):
    player = on(sit_down(Firefight(AVENGERS, MIXED)), screen)
    tile, before = player.find("tile:1.2"), player.battle.revision
    for x in range(4, tile.width() // 2 + 1, 16):
        assert tile.childAt(x, tile.height() // 2) is None
    player.click(tile)
    assert (player.window.table.controls.selected, player.battle.revision) == ("1.2", before)


def test_many_offers_fold_into_a_menu_and_can_be_taken_there(sit_down):
    player = (
        on(sit_down(busiest_fight()), "1080p at 200%").tile("0.1").keys("f").tile("1.1").keys("65421 65321")
    )
    item = player.click("more-offers").popup.actions()[0].objectName()
    player.click(item)
    assert [f"item:offer:{offer.key}" for offer in player.play.offers if offer.taken] == [item]
    assert player.popup is None


def test_the_rules_that_are_not_applied_share_one_control(sit_down):
    rules = [f"Gift {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    player = sit_down(sixth(Unit("halberdiers", rules=rules), Unit("halberdiers"))).keys("f").tile("1.1")
    assert "Gift N" not in player.text
    assert all(rule in player.click("16 rules not applied").text for rule in rules[13:14])
    assert player.press("Esc").popup is None
    assert player.play


def test_a_blasts_second_target_does_not_show_or_key_the_firsts_options(sit_down):
    blaster = troopers(operative(gun='4,3+,3/4,Blast 2",Balanced'))
    player = sit_down(Firefight(blaster)).tile("0.1").keys("s").tile("1.1").keys("4411 r5 111")
    assert [part for part in player.parts if part.view.key.startswith("offer:attack") and part.isChecked()]
    first = player.battle.draft.answers
    player.keys("t").tile("1.2").keys("c")
    assert not [part for part in player.parts if part.view.key.startswith("offer:attack")]
    assert player.battle.draft.answers.get("cover") == first.get("cover")


def test_a_gambit_says_whose_it_is_and_a_double_click_spends_one_players_cp(sit_down):
    player = sit_down(Firefight(AVENGERS, AVENGERS))
    ploy = player.find("Forewarned")
    assert "Ann" in ploy.accessibleName()
    at = ploy.mapTo(player.window, QPoint(10, 10))
    QTest.mouseDClick(player.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    assert [seat.count("cp") for seat in player.settle().table.seats] == [2, 3]
    assert player.find("Forewarned, Bo")


@pytest.mark.parametrize("name", theme.THEMES)
def test_a_green_force_is_green_at_the_table_and_a_mirror_match_has_two_colours(sit_down, name):
    theme.use(theme.Appearance(name))
    player = sit_down(Firefight(SCORPIONS, SCORPIONS))
    first, second = (QColor(player.find(f"tile:{seat}.1").view.own).hslHue() for seat in (0, 1))
    assert 100 < first < 170
    assert 190 < second < 240
