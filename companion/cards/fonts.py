"""The app's typeface, on screen and on paper."""

from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QStaticText

from companion.storage.home import resource

FAMILY = "Barlow Semi Condensed"


@cache
def _load() -> None:
    for weight in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFont(str(resource("fonts", f"BarlowSemiCondensed-{weight}.ttf")))


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Shared between callers: copy it before changing it."""
    _load()
    made = QFont(FAMILY)
    made.setPixelSize(max(1, pixels))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Ligatures corrupt a PDF's text layer: "Rifle" would no longer be found.
    made.setFeature(QFont.Tag("liga"), 0)
    return made


@cache
def ascent(pixels: int, bold: bool) -> float:
    return QFontMetricsF(font(pixels, bold)).ascent()


@lru_cache(maxsize=1024)
def laid_out(text: str, pixels: int, bold: bool) -> QStaticText:
    """For the screen, where the same words are drawn again and again."""
    made = QStaticText(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.prepare(font=font(pixels, bold))
    return made
