"""Passing the laptop."""

from pathlib import Path

from companion.battle.opened import declare, unlock
from companion.forces.library import Library
from companion.rules.playing.secrets import END

LIBRARY = Library(Path("no-library"))


class Look:
    """Look(scene, 0).edit("Assassin", way="own", host="0.2").seal()

    A secret is named by its id, its kind or the start of its title. Without a `reason`, that of the
    hand-over that is due is used.
    """

    def __init__(self, scene, seat, pin="", reason=None, amending=False, aloud=False):
        battle = getattr(scene, "battle", scene)
        if reason is None:
            due = battle.due()
            reason = due.args.get("reason", "") if due and due.args.get("seat") == seat else ""
        if aloud:
            self.opened = declare(battle, LIBRARY, seat, reason)
        else:
            self.opened = unlock(battle, LIBRARY, seat, pin, reason, amending)

    def id(self, name):
        return named(self.opened.held, name).id

    def form(self, name):
        return self.opened.form(self.id(name))

    def field(self, name, key):
        return next(field for field in self.form(name).fields if field.key == key)

    def add(self, name, **data):
        return self.edit(self.opened.add(named(self.opened.additions(), name)), **data)

    def edit(self, name, /, **data):
        secret_id = self.id(name)
        for key, value in data.items():
            self.opened.edit(secret_id, key, value)
        return self

    def remove(self, name):
        self.opened.remove(self.id(name))
        return self

    def seal(self):
        return self.opened.seal()

    def reveal(self, *names):
        return self.opened.reveal(*map(self.id, names))

    def reply(self, label=""):
        return self.opened.reply(next(b for b in self.opened.replies() if b.label.startswith(label)))

    def settle(self):
        return self.opened.settle()

    def leave(self):
        return self.opened.leave()


def named(secrets, name):
    found = [s for s in secrets if s.id == name] or [
        s for s in secrets if s.kind == name or s.title.startswith(name)
    ]
    assert found, f"{name} is not among {[s.title for s in secrets]}"
    return found[0]


def settle_both(scene):
    return [Look(scene, seat, reason=END).settle() for seat in (0, 1)]


def any_value(field, chance):
    legal = [option.id for option in field.options if not option.why_not]
    if field.kind == "one":
        return chance.choice(legal) if legal else None
    if field.kind == "many":
        return tuple(chance.sample(legal, min(len(legal), chance.randint(field.least, field.most or 2))))
    if field.kind == "counts":
        return tuple(chance.choices(legal, k=field.most or 3)) if legal else ()
    if field.kind == "number":
        return chance.randint(field.least, max(field.least, field.most))
    if field.kind == "point":
        return f"{chance.randint(0, int(field.plan.width))},{chance.randint(0, int(field.plan.depth))}"
    return "behind the well"


def fill_in(opened, secret_id, chance):
    """An answer can bring new fields, so the form is read again after each."""
    done = set()
    while field := next((f for f in opened.form(secret_id).fields if f.key not in done), None):
        done.add(field.key)
        opened.edit(secret_id, field.key, any_value(field, chance))


def hand_over(battle, call, chance):
    """For the random player: do what the hand-over is for, and now and then reveal something unasked."""
    opened = unlock(battle, LIBRARY, call.args["seat"], reason=call.args.get("reason", ""))
    if opened.reason == END:
        return opened.settle()
    if rounds := [each.id for each in opened.rounds]:
        for addition in opened.additions():
            if addition.round in rounds and chance.random() < 0.5:
                opened.add(addition)
        for secret in opened.held:
            if not opened.is_fixed(secret.id):
                fill_in(opened, secret.id, chance)
        return opened.seal()
    forms = {secret.id: opened.form(secret.id) for secret in opened.held}
    if wanted := [key for key, form in forms.items() if form.reveal_now]:
        return opened.reveal(*wanted)
    if replies := [button for button in opened.replies() if not button.why_not]:
        return opened.reply(chance.choice(replies))
    if allowed := [key for key, form in forms.items() if not form.why_not_reveal]:
        return opened.reveal(chance.choice(allowed))
    return opened.leave()


def page(player):
    """In the window: the cover, the private view or the outcome."""
    return player.window.private.page


def words(player):
    """What that page says, a line for each label."""
    from PySide6.QtWidgets import QLabel

    shown = [label for label in page(player).findChildren(QLabel) if label.isVisible() and label.text()]
    return "\n".join(label.text() for label in shown)
