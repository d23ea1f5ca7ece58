"""How much an import may cost. Each bound is well above any real file, and docs/importing.md states it."""

from companion.rules.errors import CompanionError
from companion.rules.words import tr

MEGABYTE = 1024 * 1024
FILE_SIZE = 32 * MEGABYTE  # one file, once unpacked
ARCHIVE_SIZE = 200 * MEGABYTE  # one zip, and one download
UNPACKED_SIZE = 500 * MEGABYTE  # everything in one import
FILES = 5000
ARCHIVE_DEPTH = 3  # a .catz in a download is 2
NESTING = 100  # elements inside elements, and links inside links
ELEMENTS = 1_000_000  # in one file
UNIT_LINKS = 10_000  # entries and profiles that one unit's links lead to
CATALOGUE_LINKS = 200_000
UNITS = 500  # in one roster
MODELS = 999  # in one unit


class TooMuch(CompanionError):
    """A bound on the whole import was passed, so no further file is tried."""


def too_large(name: str, most: int) -> str:
    text = tr("{name} is too large to import: the limit is {size} MB. Import only the files that you need.")
    return text.format(name=name, size=most // MEGABYTE)


def too_many_files() -> TooMuch:
    text = tr("That is more than {most} files to import at once. Import only those that you need.")
    return TooMuch(text.format(most=FILES))


def too_deep(name: str) -> CompanionError:
    return spoilt(tr("{name} is nested more than {most} levels deep.", name=name, most=NESTING))


def too_many_elements(name: str) -> CompanionError:
    return spoilt(tr("{name} has more than {most:,} elements.", name=name, most=ELEMENTS))


def too_many_links(name: str) -> CompanionError:
    return spoilt(tr("The links in {name} lead to more entries than the app will follow.", name=name))


def spoilt(cause: str) -> CompanionError:
    """For what no list builder writes."""
    return CompanionError(tr("{cause} Export or download it again.", cause=cause))
