"""A player who presses anything that the game shows, for any game."""

from collections import Counter

from companion.battle.dice import rolled
from companion.rules.playing.play import Call
from companion.rules.showing.views import HAND_OVER

LONGEST_TURN = 150  # steps, when nobody does anything but move on
NO_LAST_TURN = ("mordheim", "duel")  # the players end these


def on_offer(battle, chance):
    """Every call that the screen has for one piece, without the hand-overs."""
    game, table = battle.game, battle.table
    buttons = list(game.banner(table).buttons)
    seat = chance.randrange(2)
    buttons += game.seat_buttons(table, seat)
    badges, gauges = list(game.side(table, seat).badges), list(game.side(table, seat).counters)
    if table.pieces():
        piece = chance.choice(table.pieces())
        tile = game.tile(table, piece)
        game.card(table.seats[piece.seat].force, piece.unit, table, piece)
        buttons += [*game.buttons(table, piece)] * 3
        badges += tile.badges
        gauges += [tile.gauge, tile.second]
    calls = [b.call for b in buttons if not b.why_not or chance.random() < 0.1]
    calls += [badge.call for badge in badges if badge.call]
    calls += [
        Call(g.call.action, g.call.args | {"value": chance.randint(g.least, g.most)})
        for g in gauges
        if g and g.call
    ]
    return [call for call in calls if call.action not in (HAND_OVER, "end", "concede")]


def meddle(battle, chance):
    """Flip a toggle, take an offer, set a figure or change the depth."""
    play = battle.play
    edits = [(offer.key, not offer.taken) for offer in play.offers if not offer.why_not] * 2
    edits.append(("depth", chance.choice(["faces", "counts", "damage"])))
    for section in play.sections:
        edits += [(c.key, not c.value) for c in section.controls if c.kind == "toggle"]
        edits += [(c.key, chance.choice(c.options).id) for c in section.controls if c.kind == "select"]
        edits += [(f.key, chance.randint(f.least, min(f.most, f.least + 12))) for f in section.figures[:9]]
    battle.answer(*chance.choice(edits))


def respond(battle, chance):
    """One input to the action under way."""
    prompt = battle.play.prompt
    if chance.random() < 0.12:
        meddle(battle, chance)
    elif prompt is None:
        battle.apply()
    elif prompt.kind == "count" and (not prompt.roll_key or chance.random() < 0.5):
        battle.answer(prompt.key, chance.randint(0, min(prompt.most, 8)))
    elif roll := rolled(prompt, battle.draft.answers, chance):
        battle.answer(*roll)
    elif prompt.options:
        battle.answer(prompt.key, chance.choice(prompt.options).id)
    else:
        battle.cancel()


def finish(battle, chance):
    for _ in range(3000):
        if battle.play is None:
            return
        respond(battle, chance)
    raise AssertionError(f"{battle.draft.call} does not end")


def step(battle, chance, hand_over=None):
    """One whole action. `hand_over(battle, call, chance)` plays a private view that the rules ask for."""
    due = battle.due()
    onward = [b.call for b in battle.game.banner(battle.table).buttons[:1] if b.call.action != HAND_OVER]
    if due and due.action == HAND_OVER and hand_over:
        hand_over(battle, due, chance)
    elif due and due.action != HAND_OVER:
        battle.begin(due)
    elif onward and chance.random() < 0.2:
        battle.begin(onward[0])
    elif calls := on_offer(battle, chance):
        battle.begin(chance.choice(calls))
    finish(battle, chance)


def march(battle, chance, check, hand_over):
    """Do what is due, or else press the banner's first button. That alone must lead to the end."""
    turns = Counter()
    while not battle.over:
        banner, due = battle.game.banner(battle.table), battle.due()
        turns[banner.title] += 1
        assert turns[banner.title] < LONGEST_TURN, f"the battle stalls in {banner.title}, at {due}"
        onward = [button.call for button in banner.buttons if button.call.action != HAND_OVER]
        if battle.table.game in NO_LAST_TURN and len(turns) > 3:
            battle.begin(Call("end"))
        elif due and due.action == HAND_OVER and hand_over:
            hand_over(battle, due, chance)
        else:
            assert len(turns) < 20, "the battle has no last turn"
            assert onward or due, f"nothing leads on from {banner.title}"
            battle.begin(due if due and due.action != HAND_OVER else onward[0])
        finish(battle, chance)
        check(battle.table)


def play_out(battle, chance, check=lambda table: None, hand_over=None, most=600):
    """`most` random actions, checking the table and undo after each, and then straight to the end."""
    for _ in range(most):
        if battle.over:
            break
        step(battle, chance, hand_over)
        check(battle.table)
        if chance.random() < 0.1 and battle.undo_label:
            before = battle.table.copy()
            battle.undo(both_agree=True)
            battle.redo()
            assert battle.table == before
            finish(battle, chance)
    march(battle, chance, check, hand_over)
    assert battle.game.score(battle.table).headline
