"""The shipped profiles against the reference tables."""

import pytest

from companion.forces.packs import built_in
from companion.rules.building.characteristics import LABELS
from companion.rules.words import slug
from tests.armies import PACKS

# The datacards whose ids are not the plural of a row's name.
CARDS = {
    "witch-elf": "witch-elves",
    "dire-wolf": "dire-wolves",
    "great-cannon-crewman": "great-cannon",
    "state-trooper": "state-troops",
    "state-missile-trooper": "state-missile-troops",
}


def profile_rows(text):
    heads = []
    for line in text.splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            heads = []
        elif "Ld" in cells and "Pts" in cells:
            heads = cells
        elif heads and not cells[0].startswith("---"):
            yield slug(cells[0].split(" (")[0]), dict(zip(heads, cells, strict=True))


@pytest.mark.parametrize(("game", "count"), [("warhammer-6", 17), ("old-world", 17)])
def test_every_profile_and_its_points_are_shipped(shared, game, count):
    cards = {card.id: card for pack in PACKS[game] for card in built_in(pack).datacards}
    mounts = {p.id: p for card in cards.values() for p in card.profiles if p.role == "mount"}
    rows = list(profile_rows((shared / "rules" / f"{game}.md").read_text(encoding="utf-8")))
    assert len(rows) == count
    for name, row in rows:
        stats = {label: row[label].replace("–", "-") for label in LABELS}
        if name in mounts:
            assert mounts[name].stats == stats | {"M": "7"}  # both are barded
            continue
        plain = name.removeprefix("empire-")
        card = next(cards[key] for key in (CARDS.get(name), f"{name}s", plain, f"{plain}s") if key in cards)
        assert (card.stats, card.points or card.unit_points) == (stats, int(row["Pts"].split()[0])), name
