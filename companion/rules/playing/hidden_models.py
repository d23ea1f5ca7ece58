"""Hidden models added and equipped in the private view, so that they need never be in the library."""

from msgspec.structs import replace

from companion.rules.building.pack import Choice, Datacard, Options, Pack
from companion.rules.building.recruit import lacking, options_of, recruit
from companion.rules.playing.secrets import MODEL, Field, Form, Private, Secret, SecretRules
from companion.rules.showing.panel import Option
from companion.rules.words import tr

_RECRUITED = "recruited"  # a model from a saved force stays as it was saved


class HiddenModelRules(SecretRules):
    def hides(self, card: Datacard) -> bool:
        return card.hidden

    def additions(self, private: Private) -> list[Secret]:
        models = [
            Secret(card.id, MODEL, card.name, data={_RECRUITED: True}, units=(recruit(pack, card),))
            for pack in filter(None, [private.pack])
            for card in filter(self.hides, pack.datacards)
        ]
        return models + super().additions(private)

    def settle(self, private: Private, secret: Secret) -> Secret:
        if not (private.pack and (card := _card(private.pack, secret))):
            return secret
        choices = [each for group in _on_offer(private.pack, card, secret) for each in _taken(secret, group)]
        return replace(secret, units=(recruit(private.pack, card, choices),))

    def form(self, private: Private, secret: Secret) -> Form:
        form = super().form(private, secret)
        fields, problems = loadout(private.pack, secret)
        return replace(form, fields=(*form.fields, *fields), problems=(*form.problems, *problems))


def loadout(pack: Pack | None, secret: Secret) -> tuple[tuple[Field, ...], tuple[str, ...]]:
    """A field for each group of a recruited model's options, and the budgets that it breaks."""
    card = _card(pack, secret) if pack else None
    fields, problems = [], []
    for group in _on_offer(pack, card, secret) if pack and card else ():
        label, taken = group.name, _taken(secret, group)
        if group.budget is not None:
            spent = sum(_points(choice) for choice in group.choices if choice.id in taken)
            label = tr("{group}, up to {most} points", group=group.name, most=group.budget)
            if spent > group.budget:
                problems.append(
                    tr("{group}: {n} points of {most}.", group=group.name, n=spent, most=group.budget)
                )
        options = tuple(
            Option(choice.id, choice.name, tr("{n} points", n=_points(choice)) if _points(choice) else "")
            for choice in group.choices
        )
        fields.append(Field("many", _key(group), label, options, taken, group.least, group.most or 0))
    return tuple(fields), tuple(problems)


def _on_offer(pack: Pack, card: Datacard, secret: Secret) -> list[Options]:
    """A nested group, such as a mount's barding, is there only with its parent."""
    groups = options_of(pack, card)
    taken = [each for group in groups for each in _taken(secret, group)]
    return [group for group in groups if not lacking(group, groups, taken)]


def _card(pack: Pack, secret: Secret) -> Datacard | None:
    if not secret.data.get(_RECRUITED):
        return None
    return next((card for card in pack.datacards if card.id == secret.units[0].datacard), None)


def _key(group: Options) -> str:
    return f"options.{group.id}"


def _taken(secret: Secret, group: Options) -> tuple[str, ...]:
    given = secret.data.get(_key(group))
    wanted = given if isinstance(given, tuple) else secret.units[0].choices
    return tuple(choice.id for choice in group.choices if choice.id in wanted)


def _points(choice: Choice) -> int:
    return choice.points + choice.unit_points
