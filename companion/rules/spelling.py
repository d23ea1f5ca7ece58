"""Finding a rule by its name as people really type it."""

from collections.abc import Collection

from companion.rules.words import slug


def closest(name: str, known: Collection[str]) -> str | None:
    """The one known slug that a name spells, allowing for spacing, a plural and one slip in a long name."""
    wanted = slug(name)
    if wanted in known:
        return wanted
    letters = bare(wanted)
    found = [each for each in known if bare(each) == letters]
    if not found and len(letters) >= 6:
        found = [each for each in known if each[:1] == letters[0] and _one_slip(bare(each), letters)]
    return found[0] if len(found) == 1 else None


def bare(name: str) -> str:
    """A slug without its spacing and plural."""
    return name.replace("-", "").removesuffix("s")


def _one_slip(a: str, b: str) -> bool:
    """One letter added, dropped, changed or swapped with its neighbour."""
    if abs(len(a) - len(b)) > 1:
        return False
    same = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    return a[1:] == b or a == b[1:] or a[1:] == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
