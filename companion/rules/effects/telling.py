"""A clause read back as a sentence, so that its writer can see what it will do."""

from collections.abc import Iterable, Iterator, Sequence

from companion.rules.effects import operations as ops
from companion.rules.effects.clauses import Clause
from companion.rules.effects.conditions import Amount, If, MarkerIs, WeaponIs, Who, Words, each
from companion.rules.effects.matching import several
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.words import listed, tr


def sentence(words: Vocabulary, clause: Clause) -> str:
    window = words.window(clause)
    parts = [tr(window.text) if window else tr("While in force") if clause.label else tr("Always")]
    if conditions := listed(_conditions(clause.if_)):
        parts.append(tr("if {conditions}", conditions=conditions))
    if cost := listed(
        f"{n} {name.upper() if len(name) == 2 else name}" for name, n in clause.cost.items() if n
    ):
        parts.append(tr("for {cost}", cost=cost))
    if clause.limit.per not in ("", "none"):
        times = {1: tr("once"), 2: tr("twice")}.get(clause.limit.uses) or tr("{n} times", n=clause.limit.uses)
        parts.append(tr("{times} each {period}", times=times, period=_plain(clause.limit.per)))
    if clause.may:
        parts.append(tr("if you wish"))
    return f"{', '.join(parts)}: {deeds(words, clause.do) or tr('nothing yet')}."


def deeds(words: Vocabulary, do: Sequence[ops.Op]) -> str:
    return "; ".join(deed(words, op) for op in do)


def _plain(word: str) -> str:
    return word.replace("-", " ")


def _either(names: Words) -> str:
    return tr(" or ").join(map(_plain, each(names)))


def _whom(on: str) -> str:
    return {
        "subject": tr("it"),
        "other": tr("its enemy"),
        "owner": tr("the rule's owner"),
        "picked": tr("that one"),
        "team": tr("your team"),
        "enemy-team": tr("the enemy team"),
    }.get(on, tr("everybody"))


def _signed(amount: Amount) -> str:
    return f"{amount:+}" if isinstance(amount, int) else amount if amount.startswith("-") else f"+{amount}"


def _conditions(c: If) -> Iterator[str]:
    for on, who in (("subject", c.subject), ("other", c.other), ("owner", c.owner), ("picked", c.picked)):
        if who and (traits := listed(_traits(who))):
            yield f"{_whom(on)} {traits}"
    for name, weapon in ((tr("its weapon"), c.weapon), (tr("its enemy's weapon"), c.other_weapon)):
        if weapon:
            yield f"{name} {listed(_weapon(weapon))}"
    if c.marker:
        yield tr("a marker {traits}", traits=_marker(c.marker))
    yield from [tr("the action is {action}", action=_either(c.action))] * bool(c.action)
    yield from (tr("{name} is {n} or more", name=name, n=n) for name, n in c.least.items())
    yield from (tr("{name} is {n} or less", name=name, n=n) for name, n in c.most.items())
    if c.anyone:
        yield tr("at least {n} in play {traits}", n=c.how_many, traits=listed(_traits(c.anyone)))
    yield from [tr("{rule} is in force", rule=_either(c.in_force))] * bool(c.in_force)
    yield from (tr("{rule} is {value}", rule=name, value=value) for name, value in c.house.items())
    if c.any:
        yield tr("either {ways}", ways=tr(" or ").join(listed(_conditions(way)) for way in c.any))
    yield from (tr("not ({what})", what=listed(_conditions(barred))) for barred in several(c.not_))
    yield from [tr("the players say “{question}”", question=c.ask)] * bool(c.ask)


def _traits(who: Who) -> Iterable[str]:
    sides = {
        "self": tr("is the rule's owner"),
        "friend": tr("is a friend"),
        "other-friend": tr("is another friend"),
        "enemy": tr("is an enemy"),
        "other": tr("is somebody else"),
        "any": tr("is anybody"),
        "unit": tr("is in the owner's unit"),
        "engaged": tr("is engaged with the owner"),
        "charged": tr("was charged by the owner"),
    }
    found = [
        sides.get(who.side, ""),
        *(
            tr("is {kind}", kind=_either(kind))
            for kind in (who.keyword, who.datacard, who.role, who.kin)
            if kind
        ),
        tr("is {kind}", kind=listed(map(_plain, who.is_))) * bool(who.is_),
        tr("has done {action}", action=_either(who.did)) * bool(who.did),
        tr("has done {action} twice", action=_either(who.did_twice)) * bool(who.did_twice),
        tr("has done only {actions}", actions=listed(who.only_did)) * bool(who.only_did),
        *(tr("has {n} {counter}", n=n, counter=name) for name, n in who.has.items()),
        tr("is under {rule}", rule=_either(who.under)) * bool(who.under),
        tr("has the rule {rule}", rule=_either(who.rule)) * bool(who.rule),
        tr("has {rule}", rule=_either(who.with_)) * bool(who.with_),
        tr("carries a weapon that {is_}", is_=listed(_weapon(who.carries))) if who.carries else "",
        *(tr("has used a weapon that {is_}", is_=listed(_weapon(w))) for w in (who.used, who.ever_used) if w),
        *(tr("is not one that {traits}", traits=listed(_traits(barred))) for barred in several(who.not_)),
    ]
    return filter(None, found)


def _marker(marker: MarkerIs) -> str:
    found = [
        *(tr("is {kind}", kind=_plain(state)) for state in marker.is_),
        *(tr("has {n} {counter}", n=n, counter=name) for name, n in marker.has.items()),
        *(tr("is not one that {traits}", traits=_marker(barred)) for barred in several(marker.not_)),
    ]
    return listed(found) or tr("is in play")


def _weapon(weapon: WeaponIs) -> Iterable[str]:
    found = [
        *(tr("is {kind}", kind=_either(kind)) for kind in (weapon.name, weapon.kind) if kind),
        tr("has {word} in its name", word=_either(weapon.word)) * bool(weapon.word),
        tr("has {rule}", rule=_either(weapon.having)) * bool(weapon.having),
        {True: tr("is on the datacard"), False: tr("is not on the datacard"), None: ""}[weapon.on_datacard],
        {True: tr("has been used already"), False: tr("has not been used yet"), None: ""}[weapon.again],
        *(tr("is not one that {traits}", traits=listed(_weapon(barred))) for barred in several(weapon.not_)),
    ]
    return filter(None, found)


def deed(words: Vocabulary, op: ops.Op) -> str:
    if isinstance(op, ops.Standing):
        text = _standing(words, op)
        return tr("for its enemy, {what}", what=text) if getattr(op, "on", "") == "other" else text
    return _asking(words, op) or _acting(words, op)


def _standing(words: Vocabulary, op: ops.Op) -> str:
    match op:
        case ops.Modify():
            name = tr(words.stats[op.stat].text) if op.stat in words.stats else op.stat
            text = (
                f"{name} {_signed(op.by)}" if op.to is None else tr("{stat} becomes {n}", stat=name, n=op.to)
            )
            bounds = [tr("no less than {n}", n=op.least)] * (op.least is not None)
            bounds += [tr("no more than {n}", n=op.most)] * (op.most is not None)
            return ", ".join((text if op.by or op.to is not None else name, *bounds))
        case ops.Gain():
            return tr("gain {rules}", rules=listed(op.rules))
        case ops.Lose():
            return tr("lose {rules}", rules=listed(op.rules))
        case ops.Ignore():
            what = {
                "injury": tr("injury"),
                "worse": tr("what worsens it"),
                "better": tr("what improves it"),
                "changes": tr("every change"),
            }
            return tr("{stats}: ignore {what}", stats=listed(op.stats), what=what[op.what])
        case ops.Right():
            return tr(words.rights[op.to].text, n=op.n) if op.to in words.rights else op.to
        case ops.Grant():
            return tr("it may use {what}", what=_plain(op.weapon or op.lent))
        case ops.Cost():
            return tr("{what} costs {n}", what=_either(op.of), n=_signed(op.by) if op.to is None else op.to)
        case ops.Twice():
            return tr("it may do {action} twice", action=_either(op.actions))
        case ops.Forbid() if op.actions:
            text = tr("it may only do {action}") if op.but else tr("it may not do {action}")
            return text.format(action=_either(op.actions))
    return tr("it may not use that weapon")


def _asking(words: Vocabulary, op: ops.Op) -> str:
    then = deeds(words, getattr(op, "then", ())) or tr("nothing")
    otherwise = deeds(words, getattr(op, "otherwise", ()))
    then += tr(", or else {what}", what=otherwise) * bool(otherwise)
    match op:
        case ops.Test():
            text = tr("{who} takes a {test} test, and if it passes {then}")
            return text.format(who=_whom(op.on), test=op.kind.capitalize() or op.stat, then=then)
        case ops.Roll() if op.times is not None:
            return tr(
                "roll {dice} D6, and for those of {n} or more {then}", dice=op.times, n=op.least, then=then
            )
        case ops.Roll():
            text = tr("roll {dice}, and on {n} or more {then}") if op.least else tr("roll {dice}, and {then}")
            return text.format(dice=op.dice, n=op.least, then=then)
        case ops.Pick():
            return tr(
                "pick up to {n} that {traits}, and {then}",
                n=op.most,
                traits=listed(_traits(op.among)),
                then=then,
            )
        case ops.Each():
            return tr("for each that {traits}, {then}", traits=listed(_traits(op.among)), then=then)
        case ops.Marker():
            return tr("pick a marker that {traits}, and {then}", traits=_marker(op.among), then=then)
        case ops.Markers() if op.then:
            return tr("for each marker that {traits}, {then}", traits=_marker(op.among), then=then)
        case ops.Markers():
            return tr("count each marker that {traits}", traits=_marker(op.among))
        case ops.Choose():
            return tr(
                "choose {ways}", ways=tr(" or ").join(f"{w.name} ({deeds(words, w.then)})" for w in op.ways)
            )
        case ops.When():
            return tr("if {conditions}, {then}", conditions=listed(_conditions(op.if_)), then=then)
    return ""


def _acting(words: Vocabulary, op: ops.Op) -> str:
    who = _whom(getattr(op, "on", "subject"))
    match op:
        case ops.Damage():
            return tr("{who} takes {n} damage", who=who, n=op.amount)
        case ops.Hits():
            who = tr("everybody around {who}", who=who) if op.around else who
            text = tr("{who} takes {n} hits at Strength {s}") if op.strength else tr("{who} takes {n} wounds")
            more = [*[f"AP -{op.ap}"] * bool(op.ap), *op.rules, *(tr("no {save}", save=s) for s in op.denies)]
            return ", ".join((text.format(who=who, n=op.template or op.amount, s=op.strength), *more))
        case ops.Heal():
            return tr("{who} regains {n} wounds", who=who, n=op.amount)
        case ops.Count():
            change = _signed(op.by) if op.to is None else f"= {op.to}"
            return tr("{counter} {change} for {who}", counter=op.counter, change=change, who=who)
        case ops.Treat():
            return tr("{who} counts as having {n} more {counter}", who=who, n=op.by, counter=op.counter)
        case ops.Apply():
            what = deeds(words, op.do) or _plain(op.option) or tr("this rule is in force")
            return tr("for {who}, {what} ({until})", who=who, what=what, until=_plain(op.until))
        case ops.Cancel():
            return tr("{rule} ends for {who}", rule=_either(op.rules) or tr("this rule"), who=who)
        case ops.Set() | ops.Become():
            return tr(
                "{who} becomes {what}", who=who, what=_plain(op.state if isinstance(op, ops.Set) else op.card)
            )
        case ops.Free():
            return tr("{who} has a free {action}", who=who, action=_either(op.actions))
        case ops.Spawn():
            return tr("a {datacard} joins your side", datacard=_plain(op.card))
        case ops.Revive():
            return tr("{who} returns on {n} wounds", who=who, n=op.wounds)
        case ops.Dice():
            dice = tr("each {face}", face=op.face) if op.face else f"{op.n} {op.was or tr('new')}"
            if op.reroll:
                return tr("it re-rolls {dice}", dice=dice if op.face or op.was else tr("all its dice"))
            return tr("for {who}, {dice} becomes {grade}", who=who, dice=dice, grade=op.shows or op.to)
        case ops.Score():
            return tr("score {n} VP", n=op.vp)
        case ops.Redirect():
            return tr("{who} becomes the target", who=who)
        case ops.End():
            return tr("the {what} ends", what=op.what)
        case ops.OnTable():
            return tr("on the table, “{text}”", text=op.text)
        case ops.ByHand():
            return tr("by hand, “{text}”", text=op.text)
        case ops.Through():
            return tr("see {rules}", rules=listed(op.rules))
    return tr("it does not happen")
