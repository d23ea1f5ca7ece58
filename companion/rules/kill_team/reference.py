"""The rules reference, in our own words: above all, what only the table can judge."""

from companion.rules.kill_team.score import GRADES, kills_needed
from companion.rules.kill_team.weapon_rules import UNIVERSAL, WeaponRule
from companion.rules.showing.views import Chart, Topic
from companion.rules.words import tr


def topics() -> list[Topic]:
    groups = {
        tr("On the table"): _positions(),
        tr("The turn"): _turn(),
        tr("Actions"): _actions(),
        tr("Shoot and Fight"): _attacks(),
        tr("Scoring"): _scoring(),
    }
    printed = {tr("Shoot"), tr("Fight"), tr("Attack dice"), tr("Injured"), tr("Orders"), tr("Obscured")}
    printed |= {tr("Cover"), tr("Counteract"), tr("Ready step")}
    found = [
        Topic(name, text, group, on_sheet=name in printed)
        for group, entries in groups.items()
        for name, text in entries.items()
    ]
    found.append(Topic(tr("Action costs"), "", tr("Actions"), _action_chart(), True))
    found.append(Topic(tr("Kill grades"), tr("Kills needed for each VP."), tr("Scoring"), _grade_chart()))
    rules = map(WeaponRule, UNIVERSAL)
    return found + [Topic(r.written("x"), r.explained("x"), tr("Weapon rules"), on_sheet=True) for r in rules]


def _positions() -> dict[str, str]:
    return {
        tr("Distance"): tr(
            "Measure between the closest points of the bases. “Within” needs any part of a base to be that "
            "near, and “wholly within” needs all of it. An operative is always within reach of itself."
        ),
        tr("Visible"): tr(
            "Look from the operative's head. It has visibility if an unbroken straight line, 1 mm thick, "
            "reaches any part of the other miniature, or the point that a rule names. Seeing only a base is "
            "not enough. Bases and its own miniature block nothing, and it always sees itself."
        ),
        tr("Control range"): tr(
            'Whatever an operative can see within 1". If one operative has another in control range, each '
            "is in the other's. An operative in an enemy's control range is engaged."
        ),
        tr("Intervening"): tr(
            "The shooter picks one point of its base. Terrain intervenes if it cuts any line from there to "
            "the near side of the target's base. Exposed terrain never does."
        ),
        tr("Cover"): tr(
            "Intervening terrain in the target's control range, with the shooter over 2\" away. The defender "
            "may keep one defence die as a normal save without rolling it."
        ),
        tr("Obscured"): tr(
            'Intervening Heavy terrain over 1" from both operatives. Criticals drop to hits, and the '
            "attacker loses one hit. If one feature gives cover too, the defender picks one of the two."
        ),
        tr("Valid target"): tr(
            "On Engage, any visible enemy. On Conceal, one that is visible and out of cover. It must also be "
            "in the weapon's Range, with none of the shooter's friends in its control range."
        ),
        tr("Vantage"): tr(
            'From Vantage terrain, shots at an Engage target have Accurate 1 if it is 2" lower and Accurate '
            '2 if 4" lower. Light cover does not hide a Conceal target 2" lower, but its cover save becomes '
            "one critical or two normal saves. Heavy parts of a feature that either stands on do not obscure."
        ),
        tr("Markers"): tr(
            "An operative contests a marker in its control range. The side with more APL contesting controls "
            "it, and a tie gives it to neither. Control holds still during an action. A carried marker "
            "belongs to its carrier alone."
        ),
        tr("Climbing and dropping"): tr(
            'To climb, start within 1" across and 3" up of terrain that the operative can see. A climb uses '
            'at least 2" of the move, and a Dash cannot climb. Each action drops its first 2" for free.'
        ),
        tr("Precedence"): tr(
            "When rules conflict, go down this list and stop at the first that settles it: a rule that says "
            "it wins; official commentary; any other rule over a core rule; a “cannot”; the choice of the "
            "player with initiative. That player also orders things that happen at once."
        ),
    }


def _turn() -> dict[str, str]:
    return {
        tr("Set-up"): tr(
            "Agree a killzone and a crit op, and place three objectives. The winner of a roll-off hands out "
            "initiative, and its holder picks a drop zone. Reveal operatives, then equipment. Take 2 CP and "
            "a secret tac op. Take turns to place equipment, then a third of a team at a time, on Conceal."
        ),
        tr("Initiative"): tr(
            "Both roll a D6, and the higher decides who has it. A tie is decided by the player without it."
        ),
        tr("Ready step"): tr(
            "Everyone is readied and each player gains 1 CP. From the second turning point, the player "
            "without initiative gains 2."
        ),
        tr("Gambit step"): tr(
            "From the player with initiative, take turns to use a strategy ploy or pass, until both pass."
        ),
        tr("Ploys"): tr(
            "A ploy costs 1 CP and serves once a turning point. Command Re-roll has no such limit."
        ),
        tr("Activation"): tr(
            "Take turns to activate a ready operative. Give it an order and spend up to its APL on actions, "
            "none of them twice. It is then expended, and no longer ready. A free action counts as done."
        ),
        tr("Orders"): tr(
            "Engage allows everything. Conceal allows no Shoot, Charge or counteraction, and in cover the "
            "operative is not a valid target."
        ),
        tr("APL"): tr("However many rules change it, APL ends up at most 1 above or below the card's."),
        tr("Counteract"): tr(
            "With all of yours expended and an enemy still ready, use your turn to give one Engage operative "
            'a free 1 AP action, but not Guard. It moves 2" at most, and does this once a turning point.'
        ),
    }


def _actions() -> dict[str, str]:
    return {
        tr("Reposition"): tr(
            "Move in straight legs, each rounded up to whole inches, to where the base fits. It may pass "
            "through an enemy's control range only if a friend is in it, and cannot stop there."
        ),
        tr("Dash"): tr('A Reposition of 3" that may drop or jump, but not climb.'),
        tr("Charge"): tr(
            "Move 2\" further, and end in an enemy's control range. On entering the control range of an "
            "enemy that no friend engages, it has to stay there."
        ),
        tr("Fall Back"): tr("Move out of every enemy's control range, crossing them freely on the way."),
        tr("Pick Up and Place Marker"): tr(
            "Carry one marker that you control, or put it down in control range. A casualty drops it."
        ),
    }


def _action_chart() -> Chart:
    rows = (
        (tr("Reposition"), "1", tr("Engaged; after Charge or Fall Back")),
        (tr("Dash"), "1", tr("Engaged; after Charge")),
        (tr("Charge"), "1", tr("Engaged; Conceal; after any move")),
        (tr("Fall Back"), "2", tr("Unengaged; after Reposition or Charge")),
        (tr("Shoot"), "1", tr("Engaged; Conceal")),
        (tr("Fight"), "1", tr("Unengaged")),
        (tr("Pick Up Marker"), "1", tr("Engaged; carrying one")),
        (tr("Place Marker"), "1", tr("After Pick Up Marker")),
    )
    return Chart((tr("Action"), "AP", tr("Not when")), rows)


def _attacks() -> dict[str, str]:
    return {
        tr("Attack dice"): tr(
            "Roll Atk dice against Hit. A 1 always misses and a 6 is always critical. Re-rolls come first, "
            "once for each die, then Punishing, Rending and Severe."
        ),
        tr("Shoot"): tr(
            "The defender rolls three dice against Save. A save stops a hit, two saves stop a critical, and "
            "a critical save stops either. What is left deals its Dmg."
        ),
        tr("Fight"): tr(
            "Both roll. From the attacker, take turns to spend a success: strike for its Dmg, or block an "
            "unspent enemy die. Only a critical blocks a critical. It ends when either falls."
        ),
        tr("Assists"): tr(
            "Hit is 1 better for each other friend in control range of the enemy in the fight, provided "
            "that no other enemy engages that friend."
        ),
        tr("Injured"): tr(
            'Below half its wounds: Hit is 1 worse and Move 2" less, down to 4". It starts after the action '
            "that caused it. With any wound lost, an operative is wounded, which does nothing by itself."
        ),
        tr("Incapacitated"): tr(
            "At 0 wounds. It is removed when the action ends. Before that it may take one free action that "
            "a rule gives it, besides placing a marker, and its owner orders such rules."
        ),
    }


def _scoring() -> dict[str, str]:
    return {
        tr("Victory points"): tr(
            "The crit op, the kill op and the tac op give up to 6 VP each. The primary op adds half of one "
            "of them, rounded up. All four turning points are played, and the higher total wins."
        ),
        tr("Kill op"): tr("1 VP for each kill grade, and 1 more at the end for having the higher grade."),
    }


def _grade_chart() -> Chart:
    grades = range(1, GRADES + 1)
    rows = tuple((str(size), *(str(kills_needed(size, g)) for g in grades)) for size in range(5, 15))
    return Chart((tr("Enemy team"), *(f"{grade} VP" for grade in grades)), rows)
