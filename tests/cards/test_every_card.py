"""Every datacard of every pack and every sample, at every size."""

import io
from itertools import product
from pathlib import Path

import pytest
from pypdf import PdfReader

from companion.cards import output
from companion.cards.options import PARTS, PrintOptions
from companion.cards.pages import pages
from companion.forces.importers import batch
from companion.forces.library import Library
from companion.forces.packs import with_includes
from companion.rules.games import GAMES
from companion.rules.recruit import catalogue
from tests.proofs import (
    SIZES_MM,
    altered,
    cards_on,
    chosen,
    faults,
    missing,
    names_on,
    page_faults,
    squeezed,
    text_of,
)

LIBRARY = Library(Path("no-library"))
SAMPLES = (
    "kill-team-2024",
    "ktdash",
    "ktdash-per-team",
    "mordheim",
    "old-world",
    "old-world-builder",
    "whfb6-definitive",
    "whfb6-ergofarg",
    "rosters",
)


def proof_read(force, size, parts, read_the_pdf, backs="none"):
    items = chosen(force, size=size, parts=parts)
    made = list(pages(items, PrintOptions(size=size, backs=backs)))
    spots = [spot for page in made for spot in page.spots]
    found = [(force.name, fault) for page in made for fault in page_faults(page, margin=50)]
    for item in items:
        faces = [spot.face for spot in spots if spot.key == item.key]
        found += [(item.name, fault) for face in faces for fault in faults(face, 15 if item.card else 0)]
        found += [(item.name, "lacks", name) for name in (missing(item.card, faces) if item.card else ())]
    if read_the_pdf and made:
        pdf = PdfReader(io.BytesIO(output.pdf(made, force.name, False)))
        text = squeezed(text_of(pdf))
        names = {name for item in items if item.card for name in names_on(item.card)}
        found += [(force.name, "the PDF lacks", name) for name in names if squeezed(name) not in text]
        assert sum(len(cards_on(page, size)) for page in pdf.pages) == sum(page.cards for page in made)
    return found


def proof_read_all(forces, runs):
    """With --full, everything at every size. Otherwise the sizes take turns, and one PDF is read."""
    for index, force in enumerate(forces):
        for size in runs([list(SIZES_MM)[index % 3]], SIZES_MM):
            assert not proof_read(force, size, runs(("datacards",), PARTS), runs(False, True))
        for size in runs((), SIZES_MM):
            assert not proof_read(force, size, ("datacards", "rules"), False, "long-edge")
    _, force, unit = max(((len(repr(u)), f, u) for f in forces for u in f.units), key=lambda each: each[0])
    assert not proof_read(altered(force, unit), "poker", ("datacards",), True)


@pytest.mark.parametrize("game", GAMES)
def test_the_built_in_packs_and_their_ready_forces(game, runs):
    packs = [catalogue(LIBRARY.pack(entry.id)) for entry in LIBRARY.packs(game)]
    forces = [LIBRARY.force(entry.id) for entry in LIBRARY.forces(game)]
    for pack, size in product(packs, SIZES_MM):
        assert not proof_read(pack, size, ("datacards", "rules"), False)
    assert not proof_read(forces[0], "tarot", PARTS, False)
    proof_read_all([*packs, *forces], runs)


@pytest.mark.parametrize("folder", SAMPLES)
def test_the_samples(shared, folder, runs):
    report = batch.read([shared / "samples" / folder], LIBRARY)
    proof_read_all([*(catalogue(with_includes(pack)) for pack in report.packs), *report.forces], runs)
