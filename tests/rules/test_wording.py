"""In random play of every ready force, no raw value is shown or logged, and headers agree with the dice."""

import random
from pathlib import Path

import pytest

from companion.forces.library import Library
from companion.rules.games import GAMES
from companion.rules.showing.views import HAND_OVER
from tests.random_player import on_offer, respond, step
from tests.scenes import Scene
from tests.wording import ids_of, raw_values, words_of, wrong_headers


@pytest.mark.parametrize(
    "line",
    [
        "WS10 v WSTrue",
        "Armour: roll True die",
        "Save None",
        "1.12 flees",
        "Hit {n}+",
        "Pool(criticals=1)",
        "a great-axe",
    ],
)
def test_a_raw_value_is_noticed(line):
    assert raw_values([line, "Howling Banshee #2: 8 to 1 wound"], {"great-axe"}) == [line]


def table_words(battle, piece):
    game, table = battle.game, battle.table
    banner, tile, score = game.banner(table), game.tile(table, piece), game.score(table)
    buttons = [*banner.buttons, *game.buttons(table, piece), *game.seat_buttons(table, piece.seat)]
    badges = [*tile.badges, *game.side(table, piece.seat).badges]
    return [
        *(banner.title, banner.detail, score.headline, *(word for line in score.lines for word in line)),
        *(word for button in buttons for word in (button.label, button.detail, button.why_not, button.group)),
        *(word for badge in badges for word in (badge.text, badge.hint)),
    ]


@pytest.mark.parametrize("game", GAMES)
def test_random_play_shows_only_words_and_true_headers(game, runs):
    chance = random.Random(game)
    forces = [each.id for each in Library(Path("no-library")).forces(game)]
    chance.shuffle(forces)
    rolls, faults = 0, []
    for pair in list(zip(forces, forces[1:] + forces[:1], strict=True))[:: runs(2, 1)]:
        battle = Scene(*pair).battle
        ids = ids_of(battle.table)
        for _ in range(runs(25, 300)):
            calls = on_offer(battle, chance)
            if battle.over or not calls:
                break
            attacks = [call for call in calls if call.action in ("shoot", "fight")]
            due = battle.due()
            if chance.random() < 0.2 and not (due and due.action == HAND_OVER):
                step(battle, chance)
            else:
                battle.begin(chance.choice(attacks if attacks and chance.random() < 0.5 else calls))
            while play := battle.play:
                faults += raw_values(words_of(play), ids) + wrong_headers(play)
                rolls += len(play.rolls)
                respond(battle, chance)
            faults += raw_values(table_words(battle, chance.choice(battle.table.pieces())), ids)
        faults += raw_values([line for event in battle.log for line in (event.label, *event.lines)], ids)
    assert list(dict.fromkeys(faults)) == []
    assert rolls > 20
