"""Translations: a gettext catalogue for each language."""

import struct
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from companion.rules.errors import CompanionError
from companion.rules.words import tr, use_catalogue
from companion.storage.files import decode, read_bytes
from companion.storage.home import resource


def use_language(locale: str, home: Path) -> None:
    """ "de_AT" looks for de_AT.mo and then de.mo, in the player's folder and then among our own."""
    paths = (
        folder / f"{name}{suffix}"
        for name in (locale, locale.partition("_")[0])
        for folder in (home / "languages", resource("languages"))
        for suffix in (".mo", ".toml")
    )
    use_catalogue(None)
    if path := next((path for path in paths if path.is_file()), None):
        data = read_bytes(path)
        try:
            use_catalogue(GNUTranslations(BytesIO(data)) if path.suffix == ".mo" else _Lines(decode(data)))
        except (OSError, ValueError, LookupError, struct.error) as error:
            why = getattr(error, "strerror", error)
            raise CompanionError(
                tr("The translation {path} cannot be read: {why}.", path=path, why=why)
            ) from None


class _Lines(NullTranslations):
    """A translation made for 1.0.0: TOML, with a line for each English text."""

    def __init__(self, toml: str) -> None:
        import tomllib

        super().__init__()
        self._lines = {
            english: text for english, text in tomllib.loads(toml).items() if isinstance(text, str)
        }

    def gettext(self, message: str) -> str:
        return self._lines.get(message, message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)
