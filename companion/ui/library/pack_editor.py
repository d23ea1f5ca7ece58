"""The editor for a pack: its datacards, and the rules, weapons and limits that they share."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.forces import blanks
from companion.forces.checks import MOST_MODELS
from companion.forces.packs import without_includes
from companion.rules.building import editing
from companion.rules.building.force import Force, Unit
from companion.rules.building.pack import Datacard, Limit, Pack
from companion.rules.building.recruit import UNIT_KINDS, force_of, free_id, options_of, showcase
from companion.rules.building.refit import datacard_of
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.library import kinds
from companion.ui.library.draft import Draft
from companion.ui.library.editor import Editor, Pages, Row, pack_cover, pane
from companion.ui.library.fields import Fields, Listing, split_words
from companion.ui.library.force_editor import description
from companion.ui.library.spoken import spoken
from companion.ui.library.widgets import button, captioned, icon_button, line, note, shares

_CARD = "datacard:"


class PackEditor(Editor[Pack]):
    def __init__(self, draft: Draft[Pack], own: bool, card_id: str = "") -> None:
        if own:
            about = tr("A pack of your own. Your saved forces follow every change.")
        else:
            about = tr("Your changes are kept as corrections, which outlast an update or another import.")
        self._copy = icon_button("copy", tr("Copy the datacard"), lambda: self._add(self._datacard()))
        self._remove = icon_button("trash-2", tr("Remove the datacard"), self._remove_card)
        add = button(tr("New datacard"), lambda: self._add(blanks.blank_datacard(draft.value)), "plus")
        tools = shares((add, 1), (self._copy, 0), (self._remove, 0), spacing=4)
        first = card_id or next((card.id for card in draft.value.datacards), "")
        super().__init__(draft, about, [tools], _CARD + first)

    def rows(self) -> list[Row]:
        cards: list[Row] = [(_CARD + card.id, (card.name,), "id-card") for card in self._pack().datacards]
        return [("pack", (tr("The whole pack"),), "layers"), *cards]

    def shown(self) -> tuple[Force, Unit | None]:
        pack = self._pack()
        if self.key == "pack":
            return pack_cover(pack), None
        return force_of(pack, pack.id, pack.name), showcase(pack, self._datacard())

    def pages(self) -> Pages:
        for tool in (self._copy, self._remove):
            tool.setEnabled(self.key != "pack")
        return self._pack_pages() if self.key == "pack" else self._card_pages()

    def _pack(self) -> Pack:
        return self.draft.value

    def _datacard(self) -> Datacard:
        card = datacard_of(self._pack(), Unit("", "", datacard=self.key.removeprefix(_CARD)))
        assert card
        return card

    def _weapon_ids(self) -> list[str]:
        pack = self._pack()
        own = (w for card in pack.datacards for w in editing.weapons_of(pack, card))
        return [weapon.id for weapon in (*pack.weapons, *own)]

    def _rule_ids(self) -> list[str]:
        return [rule.id for rule in self._pack().rules]

    def _pack_pages(self) -> Pages:
        pack, fields = self._pack, self.draft.fields()

        def swap_limit(old: Limit | None, new: Limit | None) -> None:
            fields.set("limits", editing.swapped(pack().limits, old, new))

        def word_list(key: str) -> forms.Part:
            def put(text: str) -> None:
                fields.set("data", pack().data | {key: list(split_words(text))})

            words = pack().data.get(key)
            text = ", ".join(map(str, words)) if isinstance(words, list) else ""
            return captioned(line(spoken(key), text, put, tr("Separated by commas")))

        def about() -> QWidget:
            return pane(
                fields.text("name", tr("Pack name")),
                shares(
                    (fields.text("version", tr("Version")), 1),
                    (fields.text("date", tr("Date")), 1),
                    (captioned(fields.accent()), 1),
                ),
                *map(word_list, blanks.word_lists(self.game.id)),
                *map(note, pack().notes),
            )

        return {
            tr("About"): about,
            tr("Weapons"): lambda: Listing(
                kinds.weapons(self.game.id, self._weapon_ids, self.glossary),
                lambda: pack().weapons,
                self.edit(editing.swap_weapon, ""),
                fixed=lambda weapon: weapon not in without_includes(pack()).weapons,
            ),
            tr("Rules"): lambda: Listing(
                kinds.rules(self.game.id, self._rule_ids, "faction"),
                lambda: pack().rules,
                self.edit(editing.swap_rule, ""),
                fixed=lambda rule: rule not in without_includes(pack()).rules,
            ),
            tr("Limits"): lambda: Listing(
                kinds.limits(lambda: (limit.name for limit in pack().limits)),
                lambda: pack().limits,
                swap_limit,
            ),
        }

    def _card_pages(self) -> Pages:
        pack, card, game_id = self._pack, self._datacard, self.game.id
        fields = Fields(card, self.edit(editing.swap_datacard))

        def profile() -> QWidget:
            if numbers := kinds.prices(fields, game_id):
                numbers += [
                    fields.number("size", tr("Models"), 1, MOST_MODELS),
                    fields.number("least", tr("At least"), 1, MOST_MODELS),
                    fields.ceiling("most", tr("At most"), MOST_MODELS),
                ]
            return pane(
                shares((fields.text("name", tr("Name")), 3), (fields.text("base", tr("Base")), 1)),
                fields.stats(self.game.stat_labels),
                forms.row(*numbers, forms.STRETCH),
                *description(fields, game_id),
            )

        def profile_ids() -> list[str]:
            return [card().id, *(each.id for each in editing.profiles_of(pack(), card()))]

        return {
            tr("Profile"): profile,
            tr("Weapons"): lambda: Listing(
                kinds.weapons(
                    game_id, self._weapon_ids, self.glossary, lambda: editing.profiles_of(pack(), card())
                ),
                lambda: editing.weapons_of(pack(), card()),
                self.edit(editing.swap_weapon, card().id),
                pack().weapons,
            ),
            tr("Rules"): lambda: Listing(
                kinds.rules(game_id, self._rule_ids),
                lambda: editing.rules_of(pack(), card()),
                self.edit(editing.swap_rule, card().id),
                [rule for rule in pack().rules if rule.kind in UNIT_KINDS and rule.kind != "weapon"],
            ),
            tr("Options"): lambda: Listing(
                kinds.groups(pack, card),
                lambda: options_of(pack(), card()),
                self.edit(editing.swap_group, card().id),
                pack().options,
            ),
            tr("Further profiles"): lambda: Listing(
                kinds.profiles(game_id, profile_ids, lambda: card().stats),
                lambda: editing.profiles_of(pack(), card()),
                self.edit(editing.swap_profile, card().id),
            ),
        }

    def _add(self, card: Datacard) -> None:
        taken = [each.id for each in self._pack().datacards]
        if card.id in taken:
            card = replace(card, id=free_id(card.id, taken), name=tr("{name}, a copy", name=card.name))
        self.outline.setFocus()
        self.draft.change(editing.swap_datacard(self._pack(), None, card))
        self.open(_CARD + card.id)
        self.start_typing()

    def _remove_card(self) -> None:
        keys = [row[0] for row in self.rows()]
        self.outline.setFocus()
        self.draft.change(editing.swap_datacard(self._pack(), self._datacard(), None))
        self.open(keys[keys.index(self.key) - 1])
