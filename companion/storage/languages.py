"""Translations: one TOML file for each language, with a line for each English text."""

from pathlib import Path

from companion.rules.errors import CompanionError
from companion.rules.words import use_catalogue
from companion.storage.files import decode, read_bytes
from companion.storage.home import resource


def use_language(locale: str, home: Path) -> None:
    """ "de_AT" looks for de_AT.toml and then de.toml, in the player's folder and then among our own."""
    names = (locale, locale.partition("_")[0])
    paths = [
        folder / f"{name}.toml" for name in names for folder in (home / "languages", resource("languages"))
    ]
    path = next((path for path in paths if path.is_file()), None)
    use_catalogue(_read(path) if path else {})


def _read(path: Path) -> dict[str, str]:
    """A line whose {fields} are not those of its English is left out, so a slip cannot break a screen."""
    import tomllib

    try:
        lines = tomllib.loads(decode(read_bytes(path)))
    except (tomllib.TOMLDecodeError, CompanionError):
        return {}
    return {
        english: text
        for english, text in lines.items()
        if isinstance(text, str)
        and text
        and (fields := _fields(text)) is not None
        and fields == _fields(english)
    }


def _fields(text: str) -> set[tuple[str, str | None, str | None]] | None:
    from string import Formatter

    try:
        return {(name, spec, how) for _, name, spec, how in Formatter().parse(text) if name is not None}
    except ValueError:
        return None
