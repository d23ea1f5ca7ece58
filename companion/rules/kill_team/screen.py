"""The table between actions: the banner, each player's counters, and the tiles."""

from collections import Counter

from companion.rules.effects import counters as tokens
from companion.rules.effects import stored as effects
from companion.rules.effects.sources import seat_of, whole_team
from companion.rules.kill_team import initiative_cards, joint_ops, missions, objectives, score, stored
from companion.rules.kill_team.buttons import rule_button
from companion.rules.kill_team.choices import unsealed
from companion.rules.kill_team.footing import active, ap_left, order_name, ready, whose_turn
from companion.rules.kill_team.operative import action_name, injured, standing, starting_wounds, wounds
from companion.rules.kill_team.ploys import by_player
from companion.rules.kill_team.turning_point import TURNING_POINTS
from companion.rules.kill_team.vocabulary import MOST_CP, WORDS
from companion.rules.playing.play import call
from companion.rules.playing.table import Effect, Piece, Table
from companion.rules.showing.panel import Option, Tag
from companion.rules.showing.views import Badge, Banner, Button, Gauge, Side, Tile, Tone, hand_over
from companion.rules.words import listed, plural, tr


def durations() -> tuple[Option, ...]:
    return (
        Option("turning-point", tr("This turning point")),
        Option("activation", tr("This activation")),
        Option("until-activated", tr("Until it next activates")),
        Option("next-activation", tr("Until its next activation ends")),
        Option("battle", tr("The whole battle")),
    )


def banner(table: Table) -> Banner:
    number = table.count(stored.TURNING_POINT)
    if not number:
        begin = Button(tr("Begin turning point 1"), call("next"), "N", icon="play", on=True)
        roll = Button(tr("Roll for initiative"), call("next", roll=True), icon="dices")
        return Banner(
            tr("Set-up"), tr("All deploy on Conceal"), None, (begin, roll, *_ops(table), *_secrets(table))
        )
    title, turn = tr("Turning point {n}", n=number), whose_turn(table)
    app = joint_ops.app_seat(table)
    # Joint Ops go on until a side is gone, or the players end them.
    if number < TURNING_POINTS if app is None else all(standing(table, seat) for seat in (0, 1)):
        onward = Button(tr("Next turning point"), call("next"), "N", icon="chevron-right", on=turn is None)
    else:
        onward = Button(tr("End the battle"), call("end"), "N", icon="trophy", on=turn is None)
    if table.word(stored.STEP) == "gambit":
        return _gambit(table, title, onward)
    reminders, ops = _reminders(table), _ops(table)
    if turn is None:
        return Banner(title, tr("Everyone is expended"), None, (onward, *ops), reminders)
    player, acting = table.seats[turn].name, active(table)
    if turn == app:
        step = Button(tr("Their next step"), call("behave"), "E", icon="play", on=True)
        return Banner(title, tr("{player} acts", player=player), turn, (step, onward, *ops), reminders)
    if acting:
        ends = call("expend", piece=acting.id, onward=True)
        step = Button(tr("End activation"), ends, "E", icon="check", on=not ap_left(table, acting))
        return Banner(title, tr("{player} acts", player=player), turn, (step, onward, *ops), reminders)
    if ready(table, turn):
        return Banner(
            title, tr("Firefight · {player} to act", player=player), turn, (onward, *ops), reminders
        )
    step = Button(
        tr("Pass"), call("pass", seat=turn), "E", hint=tr("Or pick an operative and its one action.")
    )
    return Banner(title, tr("{player} may counteract", player=player), turn, (step, onward, *ops), reminders)


def _gambit(table: Table, title: str, onward: Button) -> Banner:
    app = joint_ops.app_seat(table)
    turn = table.count(stored.TURN) if app is None else 1 - app
    hint = tr("Two passes in a row end the step, and so does any operative's action.")
    buttons = [Button(tr("Pass"), call("pass", seat=turn), "E", hint=hint, on=True), onward]
    group = tr("{player}'s gambits", player=table.seats[turn].name)
    buttons += [rule_button(use, group) for use in by_player(table, turn, ("gambit",))]
    buttons += _ops(table)
    if table.count(stored.TURNING_POINT) == 1:
        buttons += _secrets(table)
    detail = tr("Gambit · {player} to choose", player=table.seats[turn].name)
    return Banner(title, detail, turn, tuple(buttons))


def _joint_ops(table: Table) -> list[Button]:
    chosen, group = joint_ops.mission(table), tr("Mission")
    label = tr("Mission: {name}", name=chosen.name) if chosen else tr("Choose the mission")
    hint = chosen.goal if chosen else ""
    mission = Button(label, call("joint-mission"), "M", hint=hint, icon="flag", on=not chosen, group=group)
    ends = Button(tr("End the mission"), call("end"), icon="trophy", group=group)
    return [mission, ends] if table.count(stored.TURNING_POINT) else [mission]


def _ops(table: Table) -> list[Button]:
    if joint_ops.app_seat(table) is not None:
        return _joint_ops(table)
    if table.count(stored.TURNING_POINT) > 1 and table.word(stored.CRIT_OP):
        return objectives.buttons(WORDS, table)
    if table.count(stored.TURNING_POINT) or not table.seats[0].force.missions:
        return []
    chosen = missions.op_named(table, 0, table.word(stored.CRIT_OP))
    hint = (
        chosen.text if chosen else tr("The app then keeps the score. Otherwise the ops are plain counters.")
    )
    label = tr("Crit op: {name}", name=chosen.name) if chosen else tr("Choose the crit op")
    return [Button(label, call("crit-op"), "M", hint=hint, icon="flag", on=not chosen, group=tr("Mission"))]


def _secrets(table: Table) -> list[Button]:
    return [
        Button(
            f"{seat.name}: {listed(each.name.lower() for each in rounds)}",
            hand_over(seat.index),
            icon="lock",
            hint=tr("Optional. The choice is sealed in this player's envelope."),
            group=tr("In secret"),
        )
        for seat in table.seats
        if (rounds := unsealed(table, seat.index))
    ]


def _reminders(table: Table) -> tuple[Tag, ...]:
    """Rules in force that leave something to the players."""
    lasting = {(seat_of(effect), effect.data.get(effects.RULE)) for effect in table.effects()}
    books = (whole_team(WORDS, table, seat).by_id.get(str(rule)) for seat, rule in sorted(lasting, key=str))
    return tuple(
        Tag(book.name, book.rule.told, False, book.left, book.status)
        for book in books
        if book and book.status in ("partly", "not-applied")
    )


def side(table: Table, seat: int) -> Side:
    player, app = table.seats[seat], joint_ops.app_seat(table)
    cp = Gauge("CP", player.count(stored.CP), MOST_CP, call("cp", seat=seat), hint=tr("Command points"))
    if app is None:
        ops = _scored(table, seat)
    elif seat == app:
        hint = tr(
            "Unconfirmed: it has no CP or gambits, takes initiative when it can, and chooses what hurts most."
        )
        ops = Side(badges=(Badge(tr("Played by the app"), "brain", hint=hint),))
    else:
        ops = Side(
            scores=(Gauge(tr("Mission complete"), int(joint_ops.completed(table)), 1, call("joint-done")),)
        )
    counters = (*[cp] * (seat != app), *ops.counters, *tokens.gauges(WORDS, table, seat))
    return Side(counters, (*ops.badges, *_held(table, seat)), ops.scores)


def _scored(table: Table, seat: int) -> Side:
    player, points = table.seats[seat], score.points(table, seat)
    badges = []
    for op, name in score.op_names().items():
        text = f"{name} {points[op]}"
        why = "".join(
            tr("Turning point {n}: {vp:+}. {why}.", n=e.turning_point, vp=e.vp, why=e.why) + "\n"
            for e in score.entries(player, op)
        )
        if op == "kill":
            badges.append(Badge(text, "skull", hint=why + _next_grade(table, seat)))
        elif points[op] < score.OP_CAP:
            more = call("op", seat=seat, op=op, value=points[op] + 1)
            badges.append(Badge(text, "plus", "plain", more, why + tr("Click to score 1 VP.")))
        else:
            badges.append(Badge(text, "check", "good", hint=why + tr("An op scores 6 VP at most.")))
    scores = tuple(
        Gauge(name, points[op], score.OP_CAP, call("op", seat=seat, op=op))
        for op, name in score.op_names().items()
    )
    total = Gauge("VP", sum(points.values()), 21, hint=tr("The sum of the three ops below."))
    return Side((total,), tuple(badges), scores)


def _held(table: Table, seat: int) -> list[Badge]:
    player, badges = table.seats[seat], []
    if table.count(stored.INITIATIVE, -1) == seat:
        badges.append(Badge("", "crown", hint=tr("{player} has initiative.", player=player.name)))
    if held := initiative_cards.names(player):
        badges.append(Badge(", ".join(held), "dices", hint=tr("Initiative cards, offered after the roll.")))
    texts = {book.name: book.rule.told for book in whole_team(WORDS, table, seat).by_id.values()}
    for name in dict.fromkeys(effect.name for effect in table.effects(player.id)):
        badges.append(Badge(name, "sparkles", "good", hint=texts.get(name, "")))
    return badges


def _next_grade(table: Table, seat: int) -> str:
    grade = score.kill_grade(table, seat)
    if grade == score.GRADES:
        return tr("The highest kill grade.")
    more = score.kills_needed(score.team_size(table, 1 - seat), grade + 1) - score.kills(table, seat)
    return plural(more, "{n} more kill for the next grade.", "{n} more kills for the next grade.")


def tile(table: Table, piece: Piece) -> Tile:
    now, name = wounds(piece), piece.unit.nickname or piece.unit.name
    tone: Tone = "bad" if injured(piece) else "plain"
    gauge = Gauge(tr("Wounds"), now, starting_wounds(piece.unit), call("wounds", piece=piece.id), tone)
    if not now:
        return Tile(name, gauge, (Badge(tr("Incapacitated"), "skull"),), gone=True)
    icon = "eye-off" if piece.word(stored.ORDER) == "conceal" else "crosshair"
    badges = [
        Badge(
            order_name(piece), icon, "plain", call("order", piece=piece.id), tr("Click to change its order.")
        ),
        _readiness(table, piece),
    ]
    if injured(piece):
        badges.append(Badge(tr("Injured"), "heart-crack", "bad"))
    if piece.flag(stored.GUARD):
        lapses = call("leave-guard", piece=piece.id)
        badges.append(Badge(tr("Guard"), "eye", "good", lapses, tr("Click if its Guard has lapsed.")))
    if piece.flag(stored.CARRYING):
        badges.append(Badge(tr("Marker"), "flag"))
    for entry in piece.words(stored.FREE_ACTIONS):
        text = tr("Free {action}", action="/".join(map(action_name, entry.split("|"))))
        badges.append(
            Badge(text, "play", "good", call("no-free-action", piece=piece.id), tr("Click to give it up."))
        )
    badges += tokens.badges(WORDS, table, piece)
    lasting = table.effects(piece.id)
    counts = Counter(effect.name for effect in lasting)
    badges += [
        _effect(piece, e, counts[e.name]) for e in {effect.name: effect for effect in lasting}.values()
    ]
    if now < gauge.most and not injured(piece):
        badges.append(Badge(tr("Wounded"), "bandage"))
    return Tile(name, gauge, tuple(badges))


def _readiness(table: Table, piece: Piece) -> Badge:
    if piece.flag(stored.EXPENDED):
        text = tr("Counteracted") if piece.flag(stored.TURNING_POINT_COUNTERACTED) else tr("Done")
        return Badge(
            text, "check", "plain", call("ready", piece=piece.id), tr("Expended. Click to ready it.")
        )
    ends = call("expend", piece=piece.id)
    if table.word(stored.ACTIVE) == piece.id:
        left = tr("{n} AP left", n=ap_left(table, piece))
        return Badge(left, "", "warning", ends, tr("Click to end its activation."))
    return Badge(tr("Ready"), "play", "good", ends, tr("Click if it has had its activation."))


def _effect(piece: Piece, effect: Effect, times: int) -> Badge:
    lasts = next((each.label for each in durations() if each.id == effect.until), tr("For now"))
    harms = (
        effects.TOKEN in effect.data
        or seat_of(effect) != piece.seat
        or (effect.stat == "APL" and effect.amount < 0)
    )
    return Badge(
        effect.name + (f" ×{times}" if times > 1 else ""),
        "zap" if harms else "sparkles",
        "warning" if harms else "good",
        call("end-effect", piece=piece.id, name=effect.name),
        tr("{name}: {lasts}. Click to end it now.", name=effect.name, lasts=lasts.lower()),
    )
