"""Abilities, ploys and equipment: each applies when it should, not otherwise, and within its limit."""

import pytest

from companion.forces.packs import built_in
from companion.rules.building.limits import problems
from companion.rules.building.recruit import force_of, recruit
from tests.kill_teams import AVENGERS, BANSHEES, SCORPIONS, Firefight, operative, team, troopers
from tests.scenes import Scene

SPENT = "used this turning point"


def missed(scene, action, piece):
    getattr(scene, action)(piece, "1.1", depth="damage").say(0)
    return (scene.say(0) if action == "fight" else scene).apply()


# Abilities


def test_exarch():
    scene = missed(Firefight(AVENGERS), "shoot", "0.1")
    assert not scene.button("0.1", "Shoot").why_not
    assert "Shoot has been done" in missed(scene, "shoot", "0.1").button("0.1", "Shoot").why_not
    assert "Shoot has been done" in missed(scene, "shoot", "0.2").button("0.2", "Shoot").why_not
    assert not missed(scene.next(), "fight", "0.1").button("0.1", "Fight").why_not


def test_defence_tactics():
    scene = Firefight(AVENGERS).shoot("0.2", "1.1").dice("1333")
    assert "Balanced" not in scene.available
    assert "Balanced" in scene.take("On objective").available
    assert (
        "Balanced"
        in scene.cancel().fight("1.1", "0.2").take("Ann: On objective").dice("4444", "1333").available
    )
    assert "On objective" not in scene.cancel().shoot("1.1", "0.2").controls


@pytest.mark.parametrize("rule", ["Piercing 1", "Piercing Crits 1"])
def test_shimmershield(rule):
    scene = Firefight(
        team(AVENGERS, loadout="shimmershield-diresword"), troopers(operative(f"4,3+,3/4,{rule}"))
    )
    assert scene.shoot("1.1", "0.1").dice("6111").play.prompt.dice == 3
    assert scene.set("target", "0.2").play.prompt.dice == 2
    assert scene.take("Near the shimmershield").play.prompt.dice == 3
    assert "Near the shimmershield" not in scene.cancel().shoot("1.2", "0.2").controls
    assert "Near the shimmershield" not in scene.cancel().wounds("0.1", 0).shoot("1.1", "0.2").controls


def test_banshee_mask():
    scene = Firefight(BANSHEES, AVENGERS)
    assert scene.fight("0.2", "1.2").figure("their.hit") == "4+ (3+, Banshee Mask)"
    assert scene.set("their.assists", "1").figure("their.hit").startswith("3+")
    assert scene.cancel().fight("1.2", "0.2").figure("hit") == "3+"
    assert scene.cancel().wounds("1.2", 3).fight("0.2", "1.2").figure("their.hit") == "4+ (3+, injured)"
    scene.cancel().use("1.2", "raging-heat-of-the-dying-flame")
    assert scene.fight("0.2", "1.2").figure("their.hit") == "4+ (3+, Banshee Mask)"


def test_mandiblasters():
    scene = Firefight(SCORPIONS)
    assert scene.fight("0.2", "1.1").dice("1111", "1111").damage == 2
    assert scene.set("use.mandiblasters", False).damage == 0
    assert scene.cancel().fight("1.1", "0.2").dice("1111", "1111").apply().left("1.1") == 12


def test_mandiblasters_can_kill_before_any_dice():
    scene = Firefight(SCORPIONS).wounds("1.1", 2).fight("0.2", "1.1")
    assert scene.play.prompt is None
    assert "Strike and Fade" in scene.available
    assert scene.apply()["0.2"].count("dealt") == 2


# Ploys


def test_forewarned():
    scene = Firefight(AVENGERS).use(0, "forewarned")
    assert (scene.cp(0), scene.use(0, "forewarned").warnings) == (2, "Used this turning point.")
    scene.cancel().shoot("1.1", "0.2").dice("3311", "221").take("Forewarned: the 2s").dice("44")
    assert "Forewarned" not in scene.available
    assert scene.damage == 0
    assert "Forewarned" not in scene.cancel().expend("0.2").shoot("1.1", "0.2").dice("3311", "221").available
    assert "Forewarned" not in scene.cancel().next().shoot("1.1", "0.2").dice("3311", "221").available


def test_ruthless_poise():
    scene = Firefight(AVENGERS).use(0, "ruthless-poise")
    assert "Ceaseless" in scene.fight("0.2", "1.1").dice("1333", "1111").available
    assert "Ceaseless" not in scene.cancel().fight("1.1", "0.2").dice("1111", "1333").available
    assert "Ceaseless" not in scene.cancel().expend("1.1").fight("0.2", "1.1").dice("1333", "1111").available
    assert scene.cancel().use(0, "ruthless-poise").warnings == "Used this turning point."


def test_khaines_vengeance_is_tested_for_each_target():
    scene = Firefight(AVENGERS).use(0, "khaines-vengeance").act("1.1", "dash")
    assert "Ceaseless" in scene.shoot("0.2", "1.1").take("Death of a Thousand Blades").tags
    assert "Ceaseless" not in scene.dice("1111").take("Torrent").say("1.2").tags
    assert scene.cancel().use(0, "khaines-vengeance").warnings == "Used this turning point."


def test_dance_of_death():
    scene = Firefight(AVENGERS)
    assert scene.button(0, "Dance of Death").detail == "1 CP"
    assert scene.use(0, "dance-of-death").cp(0) == 2
    assert scene.button(0, "Dance of Death").why_not == SPENT
    assert scene.next().expend("0.1").button(0, "Dance of Death").why_not == "only in the Gambit step"


@pytest.mark.parametrize(
    ("ploy", "action", "other"), [("Bladewind", "fight", "shoot"), ("Starfall", "shoot", "fight")]
)
def test_bladewind_and_starfall(ploy, action, other):
    scene = missed(Firefight(AVENGERS), action, "0.2")
    assert "has been done" in getattr(scene, action)("0.2", "1.1").warnings
    assert not scene.take(ploy).warnings
    scene.cancel().use("0.2", ploy.lower())
    assert "has been done" in missed(scene, action, "0.2").button("0.2", action.title()).why_not
    assert not scene.button("0.2", other.title()).why_not
    assert (scene.cp(0), scene.button("0.3", ploy).why_not) == (2, SPENT)
    assert ploy not in scene.expend("0.2").badges("0.2")
    assert scene.next().engage("0.2").expend_all(0).button("0.2", ploy).why_not == "only in its activation"


def test_starfall_never_gives_an_exarch_a_third_shoot():
    scene = Firefight(AVENGERS).use("0.1", "starfall")
    missed(missed(scene, "shoot", "0.1"), "shoot", "0.1")
    assert "has been done" in scene.button("0.1", "Shoot").why_not


def test_fading_light():
    scene = Firefight(AVENGERS).use("0.2", "fading-light").act("0.2", "fall-back")
    assert "2 AP left" in scene.badges("0.2")
    assert "1 AP left" in scene.act("0.3", "fall-back").badges("0.3")
    assert scene.button("0.4", "Fading Light").why_not == SPENT


def test_contempt_cancels_re_rolls_and_refunds_them():
    scene = Firefight(AVENGERS, troopers(operative("4,3+,3/4,Balanced"))).shoot("1.1", "0.2").dice("1131")
    scene.take("Balanced").dice("6").take("Command Re-roll").dice("6").take("Contempt")
    assert scene.results[0] == "1 hit"
    scene.dice("111").apply()
    assert (scene.cp(0), scene.cp(1)) == (2, 3)
    assert scene.fight("1.2", "0.2").dice("1111", "1111").why_not("Contempt") == SPENT
    assert "Contempt" not in scene.cancel().next().fight("0.2", "1.2").dice("1111", "1111").available


def test_command_re_roll():
    scene = Firefight().begin("cp", seat=0, value=2).shoot("0.1", "1.1").dice("1122")
    scene.take("Command Re-roll").dice("3").take("Command Re-roll").dice("3")
    assert scene.why_not("Command Re-roll: the 2") == "needs 1 CP"
    scene.dice("111").take("Command Re-roll").dice("4").apply()
    assert (scene.cp(0), scene.cp(1), scene.left("1.1")) == (0, 2, 9)


def test_command_re_roll_once_a_roll_by_house_rule():
    scene = (
        Firefight(one_command_re_roll=True).shoot("0.1", "1.1").dice("1122").take("Command Re-roll").dice("3")
    )
    assert scene.why_not("Command Re-roll: the 2") == "one for each roll"


def test_command_re_roll_is_only_paid_for_when_entering_counts():
    scene = Firefight().shoot("0.1", "1.1", depth="counts").say(0, 0).take("Command Re-roll").apply()
    assert scene.cp(0) == 2


# Equipment


def test_rune_of_prophecy():
    scene = Firefight(AVENGERS).begin("next").take("Rune of Prophecy").dice("3", "5", "6")
    assert scene.play.prompt.seat == 0
    assert scene.select("Ann: Rune of Prophecy", "take-it-away").play.prompt.seat == 1
    assert not scene.say("1").begin("next").available


def test_rune_of_shielding():
    scene = Firefight(AVENGERS, troopers(operative("4,3+,3/4,Devastating 1")))
    assert "Rune of Shielding" not in scene.shoot("1.1", "0.2").dice("6111", "111").available
    assert scene.set("obscured").set("attack", "6611").take("Rune of Shielding").damage == 0
    scene.apply().next().fight("1.1", "0.2").dice("4111", "1111")
    assert scene.why_not("Rune of Shielding") == "used up"


def test_rune_of_shielding_in_a_fight_stops_one_strike():
    scene = Firefight(AVENGERS).fight("1.1", "0.2").dice("4411", "1111").take("Rune of Shielding")
    assert scene.apply().left("0.2") == 5


def test_rune_of_foresight():
    scene = Firefight(team(AVENGERS, equipment=["rune-of-foresight"]))
    assert scene.dice("4").apply().battle.due() is None
    assert [scene.cp(0), scene.next().cp(0), scene.next().cp(0)] == [3, 5, 6]
    assert Firefight(AVENGERS).battle.due() is None


def test_wraithbone_talisman():
    scene = Firefight(AVENGERS)
    assert "Wraithbone Talisman" not in scene.shoot("0.2", "1.1").dice("6661").available
    assert scene.set("attack", "6611").take("Wraithbone Talisman").results[0] == "2 criticals, 1 hit"
    scene.dice("111").apply().fight("1.2", "0.3").dice("1111", "1111")
    assert scene.why_not("Wraithbone Talisman") == SPENT
    assert "Wraithbone Talisman" in scene.cancel().next().fight("1.2", "0.3").dice("1111", "1111").available


def test_equipment_that_was_not_taken_is_not_offered():
    scene = Firefight(team(AVENGERS, equipment=())).shoot("0.2", "1.1").dice("1111")
    assert "Wraithbone Talisman" not in scene.available
    assert scene.cancel().button(0, "Rune of Shielding") is None


def test_explosive_grenades_are_pooled_and_suffer_from_injury():
    scene = Firefight(troopers(equipment=["frag-grenades"])).wounds("0.1", 5)
    assert scene.shoot("0.1", "1.1", weapon="frag-grenade").figure("hit") == "5+ (4+, injured)"
    scene.dice("1111").apply().shoot("0.2", "1.1", weapon="frag-grenade")
    assert not scene.warnings
    assert "none left" in scene.dice("1111").apply().shoot("0.3", "1.1", weapon="frag-grenade").warnings


def test_stun_grenade():
    scene = Firefight(troopers(equipment=["smoke-and-stun-grenades"])).use("0.1", "stun-grenade")
    scene.say("1.1").dice("3").take("Stun grenade: another").say("0.2").dice("2").apply()
    assert "Stunned" in scene.badges("1.1")
    assert "Stunned" not in scene.badges("0.2")
    assert "1 AP left" in scene.badges("0.1")
    assert scene.button("0.3", "Stun grenade").why_not == "used up"


def test_smoke_grenade():
    scene = Firefight(troopers(equipment=["smoke-grenades"]), troopers(operative("4,3+,3/4,Piercing 2")))
    assert "In smoke" not in scene.shoot("1.1", "0.1").controls
    scene.cancel().use("0.1", "smoke-grenade").shoot("1.1", "0.1").take("In smoke").dice("6611")
    assert (scene.results[0], scene.play.prompt.dice) == ("1 hit", 2)
    scene.cancel().next().dice("3").expend("0.1")
    assert "In smoke" in scene.shoot("1.1", "0.1").controls
    assert "In smoke" not in scene.cancel().expend("1.2").shoot("1.1", "0.1").controls


def test_ammo_cache():
    scene = Firefight(troopers(equipment=["ammo-cache", "krak-grenades"])).use("0.1", "ammo-cache")
    assert "2 AP left" in scene.badges("0.1")
    assert scene.button("0.2", "Ammo cache").why_not == SPENT
    assert "Ammo cache" in scene.shoot("0.1", "1.1").dice("1333").available
    assert "Ammo cache" not in scene.set("weapon", "krak-grenade").available
    assert "Ammo cache" not in scene.cancel().next().shoot("0.1", "1.1").dice("1333").available


def test_mines():
    scene = Firefight(troopers(equipment=["mines"])).use(0, "mines").say("0.2").dice("6").apply()
    assert (scene.left("0.2"), scene.button(0, "Mines").why_not) == (6, "used up")


def test_portable_barricade():
    scene = Firefight(troopers(operative(save=2), equipment=["portable-barricade"])).shoot("1.1", "0.2")
    assert scene.figure("save") == "4+"
    assert scene.take("Portable barricade").figure("save") == "3+ (4+, Portable barricade)"
    assert scene.set("target", "0.1").figure("save").startswith("2+")


def test_breaching_charge():
    scene = Firefight(troopers(equipment=["breaching-charge"])).use("0.1", "breaching-charge")
    assert scene.next().button(0, "Breaching charge").why_not == "used up"


@pytest.mark.parametrize(
    "name", ["Light barricades", "Heavy barricade", "Razor wire", "Ladders", "Comms device"]
)
def test_terrain_equipment_is_listed_with_its_text(name):
    button = Firefight(troopers(equipment=[name.lower().replace(" ", "-")])).button(0, name)
    assert button.hint
    assert not button.detail


def test_a_rule_can_be_marked_used_by_hand_and_taken_back():
    scene = Firefight(AVENGERS).use(0, "contempt").apply()
    assert (scene.cp(0), scene.button(0, "Contempt").why_not) == (2, SPENT)
    scene.use(0, "contempt").take("Mark it unused").apply()
    assert (scene.cp(0), scene.button(0, "Contempt").why_not) == (3, "")


def test_a_boss_nob_with_ten_orks_is_one_too_many():
    pack = built_in("kommandos")
    cards = {card.name: recruit(pack, card) for card in pack.datacards}
    nob, boy = cards["Kommando Boss Nob"], cards["Kommando Boy"]
    assert problems(pack, force_of(pack, "", "", [nob, *[boy] * 9])) == []
    assert "10 taken, exactly 9" in " ".join(problems(pack, force_of(pack, "", "", [nob, *[boy] * 10])))


def test_angels_of_death_need_their_leader():
    pack = built_in("angels-of-death")
    warrior = recruit(pack, next(card for card in pack.datacards if card.name == "Intercessor Warrior"))
    assert "Leader" in " ".join(problems(pack, force_of(pack, "", "", [warrior] * 5)))


def test_a_full_death_korps_team_is_not_asked_for_its_free_ploys():
    assert Scene("death-korps/team", "kommandos/team").battle.due() is None
