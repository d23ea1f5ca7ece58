"""The Vampire Counts' own rules: raising the fallen, The Hunger, and the Master of the Dead."""

from companion.rules.old_world import stored
from companion.rules.playing.names import Count
from companion.rules.playing.play import Action, Play, call
from companion.rules.playing.table import Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.batch import Batch, roll_amount, told
from companion.rules.ranked.blows import AUTOMATIC, Blows
from companion.rules.ranked.book import Amount
from companion.rules.ranked.hits import automatic_hits, caught_nearby
from companion.rules.ranked.orders import object_to
from companion.rules.ranked.regiment import Regiment, regiments
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import CHAMPION, Arm
from companion.rules.ranked.turns import active, follow, phase, settles, turn
from companion.rules.showing.panel import Band
from companion.rules.showing.views import Badge, Button
from companion.rules.words import plural, slug, tr

_ARMOUR = {"light-armour", "heavy-armour", "full-plate", "shield"}


# Resurrecting the Fallen


def missing(unit: Regiment) -> int:
    """The Wounds that could be restored to it and its characters."""
    if unit.gone:
        return 0
    hurt = sum(each.piece.count(ranked.HURT) + each.piece.count(ranked.CHAMPION_HURT) for each in unit.party)
    return hurt + max(0, unit.starting - unit.models) * unit.troop.wounds


def resurrect(unit: Regiment, wounds: int) -> int:
    """Returns how many of the Wounds found a use."""
    if unit.gone:
        return 0
    left, one_rank = wounds, unit.depth == 1

    def heal(model: Regiment, mark: Count) -> None:
        nonlocal left
        healed = min(left, model.piece.count(mark))
        model.piece.set(mark, model.piece.count(mark) - healed or None)
        left -= healed

    for character in unit.characters:
        heal(character, ranked.HURT)
    heal(unit, ranked.CHAMPION_HURT)
    heal(unit, ranked.HURT)
    while left and unit.models < unit.starting:
        role = next((role for role in unit.troop.command if role not in unit.command), "")
        unit.piece.add(ranked.MODELS)
        unit.piece.set(
            ranked.COMMAND, tuple(r for r in unit.troop.command if r in (*unit.command, role)) or None
        )
        part, mark = (CHAMPION, ranked.CHAMPION_HURT) if role == CHAMPION else ("", ranked.HURT)
        unit.piece.set(mark, unit.troop.wounds_of(part))
        heal(unit, mark)
    if one_rank and left < wounds and not unit.single:
        unit.piece.set(ranked.WIDTH, max(unit.piece.count(ranked.WIDTH), unit.troop.kind.per_rank))
    return wounds - left


def _restore(play: Play, unit: Regiment, wounds: int) -> None:
    models, used = unit.models, resurrect(unit, wounds)
    parts = [tr("{unit}: {n} models", unit=unit.name, n=unit.models)] if unit.models > models else []
    parts += [
        tr("{unit}: {n} of {most} Wounds", unit=each.name, n=each.wounds_left(), most=each.troop.wounds)
        for each in unit.party
        if each.single
    ]
    surplus = tr("{n} more found no use", n=wounds - used) if used < wounds else ""
    play.conclude("; ".join(parts) or unit.name, surplus, str(used), tr("restored"))
    play.say(plural(used, "{unit}: {n} Wound restored.", "{unit}: {n} Wounds restored.", unit=unit.name))


def raise_fallen(play: Play) -> None:
    unit = Regiment(play.table, play.piece)
    play.section(tr("Restore Wounds to {unit}"), unit=unit.piece)
    play.note(tr("Characters heal first, then hurt models. Then the command group and the rest return."))
    _restore(
        play, unit, play.count(stored.WOUNDS, tr("Wounds restored"), max(9, missing(unit)), seat=unit.seat)
    )


def _invoked(level: int, unit: Regiment) -> Amount:
    kind = unit.troop.kind.id
    if kind in ("regular-infantry", "heavy-infantry"):
        return Amount(level, 1, 3)
    if kind in ("swarm", "light-cavalry", "war-beast"):
        return Amount(level + 1)
    large = ("monstrous-infantry", "heavy-cavalry", "monstrous-cavalry", "light-chariot")
    return Amount(level if kind in large else 1)


def invocation(play: Play) -> None:
    wizard = Regiment(play.table, play.piece)
    play.label = tr("Invocation of Nehek")
    play.section(tr("{wizard}: Invocation of Nehek"), wizard=wizard.piece)
    follow(play, "strategy", wizard.seat, again=wizard.piece.flag(ranked.USED))
    object_to(play, tr("An engaged Wizard cannot use it.") if wizard.enemies else "")
    undead = [each for each in regiments(play.table, wizard.seat) if each.has("necromantic-undead")] or [
        wizard
    ]
    neediest = max(undead, key=missing).id
    picked = play.pick(ranked.TARGET, tr('Which unit within 12"?'), (each.piece for each in undead), neediest)
    unit = Regiment(play.table, picked).leader
    wizard.piece.set(ranked.USED, True)
    if nerve.test(play, stored.INVOCATION, tr("Invocation"), wizard, figure=nerve.own_leadership(wizard)):
        play.conclude(tr("The invocation fails"))
    else:
        wounds = roll_amount(
            play, stored.WOUNDS_DICE, tr("Wounds"), _invoked(wizard.troop.wizard, unit), seat=unit.seat
        )
        _restore(play, unit, wounds)


# The Hunger


def feed(play: Play, unit: Regiment) -> None:
    play.label = tr("{unit}: The Hunger", unit=unit.name)
    play.section(tr("{unit} feeds"), unit=unit.piece)
    play.current.tags.append(unit.game.book.tag("the-hunger"))
    dice = play.figure(stored.DICE, tr("Unsaved wounds caused"), unit.piece.count(stored.FED))
    detail = plural(dice, "{n} die, 5+", "{n} dice, 5+")
    row = play.roll(
        stored.FEED, tr("The Hunger"), dice, [Band(tr("of 5 or more"), (5, 6))], seat=unit.seat, detail=detail
    )
    wounds = min(row.at_least(5), 1) if unit.troop.kind.id == "behemoth" else row.at_least(5)
    row.summary = plural(wounds, "{n} Wound", "{n} Wounds")
    play.say(tr("{unit} feeds: {wounds}{dice}.", unit=unit.name, wounds=row.summary, dice=told(row)))
    _restore(play, unit, wounds)


def _feeding(play: Play) -> None:
    settles("feed", feed)(play)
    play.piece.set(stored.FED, None)


def phase_ends(table: Table) -> None:
    for piece in table.pieces():
        if piece.has(stored.FED):
            unit = Regiment(table, piece)
            if missing(unit):
                unit.note(ranked.OWES, "feed")
            else:
                piece.set(stored.FED, None)


# The Master of the Dead


def master_of(table: Table, seat: int) -> Regiment | None:
    if named := table.find(table.seats[seat].word(stored.MASTER)):
        return Regiment(table, named)
    units = (Regiment(table, piece) for piece in table.pieces(seat) if piece.unit.size == 1)
    return next((each for each in units if each.troop.general and each.has("necromantic-undead")), None)


def name_master(play: Play) -> None:
    play.table.seats[play.piece.seat].set(stored.MASTER, play.piece.id)
    play.say(tr("{unit} is the Master of the Dead.", unit=play.piece.name))


def _bound(table: Table, seat: int) -> list[Regiment]:
    return [
        each
        for each in regiments(table, seat)
        if each.has("necromantic-undead") and not each.has("dark-vitality")
    ]


def fallen(unit: Regiment, slain: bool) -> None:
    unit.piece.set(stored.FED, None)
    if slain and unit.has("infested"):
        unit.note(ranked.OWES, "infested")
    if unit.troop.character and unit == master_of(unit.table, unit.seat):
        for each in _bound(unit.table, unit.seat):
            each.piece.set(stored.CRUMBLING, True)
            each.note(ranked.AT_PHASE_END, "crumble")
            if each.has("regeneration"):
                each.note(ranked.LOST_RULES, "regeneration")


def restored(unit: Regiment) -> None:
    if unit == master_of(unit.table, unit.seat):
        for each in _bound(unit.table, unit.seat):
            each.piece.set(stored.CRUMBLING, None)
            each.forget(ranked.LOST_RULES, "regeneration")
            for mark, action in (
                (ranked.AT_PHASE_END, "crumble"),
                (ranked.OWES, "crumble"),
                (ranked.OWES, "crumble-again"),
            ):
                each.forget(mark, action)


def turn_begins(table: Table) -> None:
    for piece in table.pieces(active(table)):
        if piece.has(stored.CRUMBLING) and not piece.has(ranked.FATE):
            Regiment(table, piece).note(ranked.OWES, "crumble-again")


def crumble(play: Play, unit: Regiment) -> None:
    play.label = tr("{unit}: crumbling", unit=unit.name)
    play.section(tr("{unit} without the Master of the Dead"), unit=unit.piece)
    play.note(tr("Each point that the test fails by costs a Wound, with no save."))
    if not (wounds := nerve.test(play, stored.CRUMBLE, tr("Leadership test"), unit)):
        play.conclude(tr("The magic holds"))
        return
    batch = Batch(play, "crumble", 1 - unit.seat, Target(unit))
    toll = batch.suffer(Blows(wounds, AUTOMATIC, 2, wounds=unit.troop.wounds))
    play.conclude(batch.story[-1], "", str(toll.lost), tr("lost"))
    play.say(tr("{unit} crumbles: {losses}.", unit=unit.name, losses=batch.story[-1]))


# The Terrorgheist


def infested(play: Play, dead: Regiment) -> list[str]:
    """Returns what each unit around it lost."""
    play.section(tr("Infested: vermin burst from {unit}"), unit=dead.piece)
    play.say(tr("Vermin burst from {unit}.", unit=dead.name))
    swarm = Arm("infested", dead.game.book.name("infested"), strength=2, piercing=1, charge_piercing=1)
    losses = []
    for unit in caught_nearby(play, f"infested.{dead.id}", dead):
        key = f"infested.{dead.id}.{unit.id}"
        play.section(tr("Vermin attack {unit}"), unit=unit.piece)
        hits = roll_amount(play, ranked.HITS_DICE.of(key), tr("Hits"), Amount(0, 1), seat=dead.seat)
        automatic_hits(play, key, Target(unit), hits, swarm)
        losses.append(f"{unit.name}: {play.current.summary}")
    return losses


def dirge(play: Play) -> None:
    singer = Regiment(play.table, play.piece)
    play.label = tr("Wailing Dirge")
    play.section(tr("{unit}: Wailing Dirge"), unit=singer.piece)
    follow(play, "shooting", singer.seat, again=singer.piece.flag(ranked.SHOT))
    object_to(play, tr("It cannot wail in a turn that it marched.") if singer.did(ranked.MARCHED) else "")
    enemies = [each.piece for each in regiments(play.table, 1 - singer.seat) if not each.host]
    if not enemies:
        play.conclude(tr("No enemy is left"))
        return
    unit = Regiment(play.table, play.pick(ranked.TARGET, tr('Which enemy within 8"?'), enemies))
    singer.piece.set(ranked.SHOT, True)
    wounds = nerve.test(play, stored.DIRGE, tr("Leadership test"), unit, (-2, tr("Wailing Dirge")))
    batch = Batch(play, "dirge", singer.seat, Target(unit))
    toll = batch.suffer(Blows(wounds, AUTOMATIC, 2, ward=unit.fighter().ward.value, wounds=unit.troop.wounds))
    singer.piece.add(ranked.DEALT, toll.lost)
    play.say(
        tr(
            "{singer} wails at {unit}: {story}.",
            singer=singer.name,
            unit=unit.name,
            story=", ".join(batch.story),
        )
    )
    play.conclude(batch.story[-1], nerve.panic_at_losses(play, unit), str(toll.lost), tr("lost"))


# On the screen


def buttons(unit: Regiment) -> list[Button]:
    found = []
    if unit.has("invocation-of-nehek"):
        why_not = tr("An engaged Wizard cannot use it.") if unit.enemies else ""
        found.append(
            Button(tr("Invocation"), call("invocation", piece=unit.id), "K", why_not=why_not, icon="sparkles")
        )
    if unit.has("wailing-dirge"):
        why_not = tr("It cannot wail in a turn that it marched.") if unit.did(ranked.MARCHED) else ""
        found.append(
            Button(tr("Wailing Dirge"), call("dirge", piece=unit.id), "S", why_not=why_not, icon="ghost")
        )
    if unit.has("necromantic-undead") and missing(unit):
        found.append(Button(tr("Restore Wounds"), call("raise", piece=unit.id), "U", icon="heart"))
    able = unit.troop.wizard and unit.has("necromantic-undead") and not turn(unit.table)
    if able and unit != master_of(unit.table, unit.seat):
        found.append(
            Button(tr("Name as Master of the Dead"), call("name-master", piece=unit.id), icon="crown")
        )
    return found


def banner_buttons(table: Table) -> list[Button]:
    hungry = (Regiment(table, piece) for piece in table.pieces() if piece.has(stored.FED))
    feeding = [
        Button(each.name, call("feed", piece=each.id), icon="heart", group=tr("To feed"))
        for each in hungry
        if missing(each) and phase(table) == "combat"
    ]
    units = regiments(table, active(table)) if phase(table) == "strategy" else []
    return feeding + [
        Button(each.name, call("invocation", piece=each.id), icon="sparkles", group=tr("Invocation"))
        for each in units
        if each.has("invocation-of-nehek") and not (each.piece.flag(ranked.USED) or each.enemies)
    ]


def badges(unit: Regiment) -> list[Badge]:
    if unit.piece.flag(stored.CRUMBLING):
        hint = tr(
            "The Master of the Dead is gone: no Regeneration, and a Leadership test in each of its turns."
        )
        return [Badge(tr("Crumbling"), "heart-crack", "bad", hint=hint)]
    if unit.troop.character and unit.has("necromantic-undead") and unit == master_of(unit.table, unit.seat):
        return [Badge(tr("Master"), "skull", hint=tr("Master of the Dead"))]
    return []


def card_notes(unit: Regiment) -> list[str]:
    if not (unit.troop.wizard and unit.troop.gear & _ARMOUR):
        return []
    name = slug(unit.piece.unit.name)
    if unit.has("dark-vitality") and ("vampire-count" in name or "vampire-thrall" in name):
        return [tr("Casts and dispels as usual in armour or with a shield, by Dark Vitality.")]
    return [tr("A Wizard in armour or with a shield needs a rule that lets him cast and dispel.")]


def _infested(play: Play, dead: Regiment) -> None:
    play.conclude(tr("The vermin scatter"), "\n".join(infested(play, dead)))


ACTIONS: dict[str, Action] = {
    "raise": raise_fallen,
    "invocation": invocation,
    "feed": _feeding,
    "name-master": name_master,
    "crumble": settles("crumble", crumble),
    "crumble-again": settles("crumble-again", crumble),
    "infested": settles("infested", _infested),
    "dirge": dirge,
}
