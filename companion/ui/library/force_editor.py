"""The editor for one force. What is changed here leaves the force's pack as it is."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.forces import blanks
from companion.forces.checks import MOST_POINTS
from companion.rules.building.editing import swapped
from companion.rules.building.force import Force, Profile, Rule, Unit, Weapon
from companion.rules.building.pack import Datacard
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.library import kinds
from companion.ui.library.draft import Draft
from companion.ui.library.editor import Editor, Pages, Row, pane
from companion.ui.library.fields import Fields, Listing
from companion.ui.library.widgets import shares

_UNIT = "unit:"


class ForceEditor(Editor[Force]):
    def __init__(self, draft: Draft[Force], unit_id: str) -> None:
        about = tr("These changes are for this force alone, and they outlast another import of it.")
        super().__init__(draft, about, (), _UNIT + unit_id)

    def rows(self) -> list[Row]:
        units: list[Row] = [
            (_UNIT + u.id, (u.nickname or u.name,), "id-card") for u in self.draft.value.units
        ]
        return [("force", (tr("The whole force"),), "users"), *units]

    def shown(self) -> tuple[Force, Unit | None]:
        return self.draft.value, None if self.key == "force" else self._unit()

    def pages(self) -> Pages:
        return self._force_pages() if self.key == "force" else self._unit_pages()

    def _unit(self) -> Unit:
        return next(unit for unit in self.draft.value.units if _UNIT + unit.id == self.key)

    def _force_pages(self) -> Pages:
        force = self.draft.fields()

        def swap_rule(old: Rule | None, new: Rule | None) -> None:
            rules = swapped(force.value.rules, old, new)
            equipment = tuple(each for each in force.value.equipment if new or not old or each != old.id)
            self.draft.change(replace(force.value, rules=rules, equipment=equipment))

        def swap_weapon(old: Weapon | None, new: Weapon | None) -> None:
            force.set("armoury", swapped(force.value.armoury, old, new))

        rules = kinds.rules(self.game.id, lambda: (rule.id for rule in force.value.rules), "faction")
        weapons = kinds.weapons(
            self.game.id, lambda: (weapon.id for weapon in force.value.armoury), self.glossary
        )
        return {
            tr("Rules"): lambda: Listing(rules, lambda: force.value.rules, swap_rule),
            tr("Weapons that rules give"): lambda: Listing(weapons, lambda: force.value.armoury, swap_weapon),
        }

    def _unit_pages(self) -> Pages:
        unit, game_id = self._unit, self.game.id
        fields = Fields(
            unit, self.edit(lambda force, old, new: replace(force, units=swapped(force.units, old, new)))
        )

        def main() -> Profile:
            return unit().profiles[0] if unit().profiles else Profile(unit().id, unit().name, {})

        def swap_main(_: Profile | None, new: Profile | None) -> None:
            fields.set("profiles", (new, *unit().profiles[1:]))

        def swap_profile(old: Profile | None, new: Profile | None) -> None:
            fields.set("profiles", (main(), *swapped(unit().profiles[1:], old, new)))

        def swap_weapon(old: Weapon | None, new: Weapon | None) -> None:
            fields.set("weapons", swapped(unit().weapons, old, new))

        def swap_rule(old: Rule | None, new: Rule | None) -> None:
            every = swapped((*unit().rules, *unit().glossary), old, new)
            glossary = tuple(rule for rule in every if rule.kind == "weapon")
            rules = tuple(rule for rule in every if rule.kind != "weapon")
            fields.swap(unit(), replace(unit(), rules=rules, glossary=glossary))

        def ids(*names: str) -> kinds.Ids:
            return lambda: (unit().id, *(each.id for name in names for each in getattr(unit(), name)))

        def profile() -> QWidget:
            points = self.game.points_name
            price = [(fields.number("points", points, 0, MOST_POINTS), 0)] if points else []
            return pane(
                shares((fields.text("name", tr("Name")), 3), (fields.text("base", tr("Base")), 1), *price),
                Fields(main, swap_main).stats(self.game.stat_labels),
                *description(fields, game_id),
            )

        return {
            tr("Profile"): profile,
            tr("Weapons"): lambda: Listing(
                kinds.weapons(game_id, ids("weapons"), lambda: unit().glossary, lambda: unit().profiles[1:]),
                lambda: unit().weapons,
                swap_weapon,
            ),
            tr("Rules"): lambda: Listing(
                kinds.rules(game_id, ids("rules", "glossary")),
                lambda: unit().rules + unit().glossary,
                swap_rule,
            ),
            tr("Further profiles"): lambda: Listing(
                kinds.profiles(game_id, ids("profiles"), lambda: unit().stats),
                lambda: unit().profiles[1:],
                swap_profile,
            ),
        }


def description(fields: Fields[Unit] | Fields[Datacard], game_id: str) -> list[forms.Part]:
    """The fields that a unit and a datacard have in common."""
    commas = tr("Separated by commas")
    return [
        fields.words("keywords", tr("Keywords"), commas),
        fields.words("gear", tr("Armour and other gear"), commas),
        *kinds.regimental(fields, game_id),
        *fields.traits(blanks.trait_names(game_id)),
        *(
            [fields.words("unconfirmed", tr("Figures marked as unconfirmed"))]
            if fields.value.unconfirmed
            else []
        ),
        fields.flag("hidden", tr("Starts the battle as a secret")),
    ]
