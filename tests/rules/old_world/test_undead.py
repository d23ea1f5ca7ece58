import pytest

from companion.rules.games import game
from companion.rules.ranked.nerve import leadership
from tests.armies import COMMAND, Unit, army, old_world

TROOPS, SKELETONS = Unit("state-troops", 20), Unit("skeleton-warriors", 20)
CROSSBOWS = Unit("state-missile-troops", 10, "crossbow")
MASTER = Unit("master-necromancer", 1, "general")


def joined(scene, character="0.2", host="0.1"):
    return scene.begin("join", piece=character).say(host)


# Necromantic Undead and Dark Vitality


def test_the_undead_take_no_panic_test():
    scene = old_world(Unit("crypt-ghouls"), CROSSBOWS).shoot("1.1", "0.1").say(8, 8, 0)
    assert scene.play.prompt is None
    assert scene.begin("test", piece="0.1").play.verdict.headline == "No Panic: Immune to Psychology"


def test_the_undead_cannot_choose_to_flee():
    scene = old_world(SKELETONS, TROOPS).charge("1.1", "0.1", reaction="flee")
    assert scene.warnings == ["Immune to Psychology: it cannot choose to flee."]


def test_the_beaten_undead_lose_the_margin_with_no_regeneration_and_give_ground():
    scene = (
        old_world(Unit("skeleton-warriors", 10), Unit("state-troops", 20, "standard-bearer")).fight().misses()
    )
    assert scene.play.prompt is None
    assert scene.apply().unit("0.1").models == 6
    assert scene.unit("0.1").enemies


def test_unstable_losses_reach_characters_once_each_model_has_had_one():
    scene = joined(old_world([Unit("crypt-horrors"), Unit("vampire-count")], TROOPS)).apply().fight().misses()
    margin = sum(scene.result(1).values()) - sum(scene.result(0).values())
    scene.set("result.1.Other", 9 - margin).apply()
    # Indomitable (2) leaves seven: three for the Horrors, and then two each.
    assert (scene.unit("0.1").wounds_left(), scene.unit("0.2").wounds_left()) == (4, 1)


@pytest.mark.parametrize(
    ("card", "marches"),
    [("skeleton-warriors", False), ("terrorgheist", True), ("varghulf", True), ("vampire-count", True)],
)
def test_the_undead_march_only_by_flying_or_dark_vitality(card, marches):
    scene = old_world(Unit(card), TROOPS)
    assert bool(scene.button("0.1", "Marched").why_not) != marches
    assert scene.begin("marched", piece="0.1").log[-1].startswith("Warning") != marches


def test_dark_vitality_gives_no_march_inside_a_unit_without_it():
    assert joined(old_world([SKELETONS, Unit("vampire-count")], TROOPS)).button("0.2", "Marched").why_not


def test_a_vampire_wizard_casts_in_armour():
    armoured = [Unit(card, 1, "wizard-1", "heavy-armour") for card in ("vampire-count", "vampire-thrall")]
    scene = old_world([*armoured, Unit("master-necromancer", rules=["Shield"])], TROOPS)
    casts = ["Casts and dispels as usual" in " ".join(scene.card(f"0.{n}").notes) for n in (1, 2, 3)]
    assert casts == [True, True, False]


@pytest.mark.parametrize("pair", [[SKELETONS, Unit("captain")], [TROOPS, Unit("vampire-count")]])
def test_the_living_and_the_undead_do_not_join(pair):
    assert "Necromantic Undead" in joined(old_world(pair, TROOPS)).warnings[0]


def test_wolves_do_not_hear_the_general():
    scene = old_world([Unit("dire-wolves"), SKELETONS, MASTER], TROOPS)
    for piece in ("0.1", "0.2"):
        scene[piece].set("near_general", True)
    assert [leadership(scene.unit(piece)).value for piece in ("0.1", "0.2")] == [3, 8]


# The Master of the Dead


def masterless():
    scene = old_world([SKELETONS, Unit("varghulf"), MASTER], CROSSBOWS).begin("begin", seat=1)
    return scene.begin("wounds", piece="0.3", value=0)


def regenerates(scene, piece):
    figures = scene.begin("hits", piece=piece).say(1, 4).play.current.figures
    scene.battle.cancel()
    return "Regeneration" in [figure.label for figure in figures]


def test_his_death_ends_regeneration_at_once_except_with_dark_vitality():
    scene = masterless()
    assert [regenerates(scene, piece) for piece in ("0.1", "0.2")] == [False, True]


def test_they_test_as_that_phase_ends_and_at_the_start_of_their_own_turns():
    scene = masterless().begin("next-phase").dice("44").apply()
    assert (scene.unit("0.1").models, scene.play) == (17, None)
    scene.begin("next-turn").dice("23").apply()
    assert (scene.unit("0.1").models, scene.begin("next-turn").play) == (17, None)
    assert scene.begin("next-turn").dice("33").apply().unit("0.1").models == 16
    assert scene.unit("0.2").wounds_left() == 4


def test_a_mistaken_death_can_be_taken_back():
    scene = masterless().begin("wounds", piece="0.3", value=2)
    assert regenerates(scene, "0.1") and scene.begin("next-turn").play is None


def test_another_wizard_can_be_named_master():
    scene = old_world([SKELETONS, MASTER, Unit("vampire-count", 1, "wizard-1")], TROOPS)
    scene.begin(scene.button("0.3", "Name as Master of the Dead").call)
    assert regenerates(scene.begin("wounds", piece="0.2", value=0), "0.1")
    assert not regenerates(scene.begin("wounds", piece="0.3", value=0), "0.1")


def test_the_general_of_the_undead_must_be_a_wizard():
    def problems(*choices):
        return game("old-world").review(army("old-world", 0, Unit("vampire-count", 1, "general", *choices)))[
            0
        ]

    assert (problems(), problems("wizard-1")) == (["The General of an undead army must be a Wizard."], [])


# Resurrecting the Fallen


def restore(scene, wounds):
    return scene.begin("raise", piece="0.1").say(wounds).apply()


def test_characters_heal_first_then_the_command_returns_and_then_the_rest():
    scene = joined(old_world([Unit("grave-guard", 10, *COMMAND), Unit("vampire-count")], TROOPS))
    scene.begin("wounds", piece="0.2", value=1).begin("models", piece="0.1", value=1)
    scene["0.1"].set("command", None)
    assert (restore(scene, 3).unit("0.2").wounds_left(), scene.unit("0.1").command) == (3, ("champion",))
    assert restore(scene, 1).unit("0.1").command == ("champion", "standard")
    assert restore(scene, 2).unit("0.1").command == ("champion", "standard", "musician")
    assert scene.unit("0.1").models == 5


def test_each_model_is_healed_in_full_before_the_next_and_surplus_is_lost():
    scene = old_world(Unit("crypt-horrors"), TROOPS).begin("models", piece="0.1", value=1)
    scene.begin("wounds", piece="0.1", value=1)
    assert (restore(scene, 3).unit("0.1").models, scene["0.1"].count("hurt")) == (2, 2)
    assert (restore(scene, 9).unit("0.1").models, scene.unit("0.1").wounds_left()) == (3, 9)


def test_a_destroyed_unit_stays_dead():
    assert restore(old_world(SKELETONS, TROOPS).begin("models", piece="0.1", value=0), 5).unit("0.1").gone


def test_a_single_rank_fills_out_and_a_deeper_unit_grows_at_the_rear():
    for models, width in ((3, 5), (6, 3)):
        scene = old_world(SKELETONS, TROOPS).begin("reform", piece="0.1").say(3).apply()
        assert restore(scene.begin("models", piece="0.1", value=models), 6).unit("0.1").width == width


@pytest.mark.parametrize(
    ("card", "die", "restored"),
    [
        ("skeleton-warriors", "3", 5),
        ("dire-wolves", "", 4),
        ("crypt-horrors", "", 3),
        ("terrorgheist", "", 1),
    ],
)
def test_the_invocation_of_nehek_by_troop_type(card, die, restored):
    scene = old_world([Unit(card), MASTER], TROOPS)
    scene.begin("wounds" if card == "terrorgheist" else "models", piece="0.1", value=1)
    before = scene.unit("0.1").wounds_left()
    scene.begin("invocation", piece="0.2").say("0.1").dice("44", *die).apply()
    assert scene.unit("0.1").wounds_left() == before + restored


def test_a_failed_invocation_restores_nothing():
    scene = old_world([SKELETONS, MASTER], TROOPS).begin("models", piece="0.1", value=9)
    assert scene.begin("invocation", piece="0.2").say("0.1").dice("45").apply().unit("0.1").models == 9


# The Hunger


def hungry(enemy, **house_rules):
    scene = old_world(Unit("strigoi-ghoul-king", without=["Hatred (all enemies)"]), enemy, **house_rules)
    return scene.begin("wounds", piece="0.1", value=1).fight().set("depth", "damage")


@pytest.mark.parametrize(("lasting_only", "dice"), [(False, 4), (True, 3)])
def test_regenerated_wounds_feed_but_unstable_losses_do_not(lasting_only, dice):
    scene = hungry(Unit("crypt-horrors"), **{"lasting-wounds-feed": lasting_only}).say(4, 1).misses().apply()
    assert scene.begin("next-turn").play.prompt.dice == dice


def test_feeding_waits_for_the_end_of_the_phase_and_needs_a_wound_caused():
    assert hungry(Unit("crypt-horrors")).say(1).misses().apply().play is None
    assert hungry(Unit("crypt-horrors")).misses().apply().begin("next-turn").play is None


def test_the_bar_lists_who_has_yet_to_feed_and_it_feeds_only_once():
    scene = hungry(Unit("crypt-horrors")).say(1).misses().apply()
    (button,) = (b for b in scene.battle.game.banner(scene.table).buttons if b.group == "The Hunger")
    before = scene.unit("0.1").wounds_left()
    assert scene.begin(button.call).dice("5").apply().unit("0.1").wounds_left() == before + 1
    assert scene.begin("next-turn").play is None


def test_fighting_on_without_the_bar_warns_of_the_feeding_that_comes_first():
    scene = hungry(Unit("crypt-horrors")).say(1).misses().apply().fight()
    assert any("Strigoi Ghoul King #1 has a roll due first" in warning for warning in scene.warnings)


def test_a_character_feeds_only_himself():
    scene = joined(old_world([Unit("crypt-ghouls"), Unit("strigoi-ghoul-king")], SKELETONS))
    scene.begin("models", piece="0.1", value=9).begin("wounds", piece="0.2", value=2)
    scene.fight().set("depth", "damage").say(5).misses().apply().begin("next-turn").dice("66666").apply()
    assert (scene.unit("0.1").models, scene.unit("0.2").wounds_left()) == (9, 3)


def test_a_hungry_unit_raises_its_own_dead():
    scene = old_world(Unit("crypt-ghouls", rules=["The Hunger"]), Unit("skeleton-warriors", 10))
    scene.begin("models", piece="0.1", value=7).fight().set("depth", "damage").say(3).misses().apply()
    assert scene.begin("next-turn").dice("564").apply().unit("0.1").models == 9


@pytest.mark.parametrize(("test", "dice"), [("44", 2), ("45", 1)])
def test_the_hunger_slows_a_pursuit_or_an_overrun_on_a_failed_test(test, dice):
    assert hungry(CROSSBOWS).say(5).misses().dice("66", "66", test).play.prompt.dice == dice
    scene = hungry(Unit("captain")).say(2).dice(test)
    assert (scene.rolling[0], scene.play.prompt.dice) == ("Overrun", dice)


def test_following_up_takes_no_hunger_test():
    assert hungry(CROSSBOWS).say(5).misses().dice("11").play.prompt is None


def test_the_wailing_dirge_wounds_by_what_the_test_fails():
    scene = old_world(Unit("terrorgheist"), Unit("empire-knights", 10)).begin("dirge", piece="0.1").say("1.1")
    assert scene.dice("44").apply().unit("1.1").models == 8


def test_the_vermin_of_a_terrorgheist_slain_outside_a_combat_tell_their_toll():
    scene = old_world(Unit("terrorgheist"), CROSSBOWS).charge().dice("11").apply()
    scene.begin("wounds", piece="0.1", value=0).dice("3").say(2)
    assert scene.play.verdict.detail == "State Missile Troops #1: 2 slain, 8 left"
