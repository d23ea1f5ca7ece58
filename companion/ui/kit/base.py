"""A screen describes itself as a tree of views, and a `Stage` keeps one real widget for each key."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct
from PySide6.QtCore import QCoreApplication, QEvent, QRect
from PySide6.QtWidgets import QWidget

from companion.ui import theme

if TYPE_CHECKING:
    from companion.ui.kit.boxes import ScrollArea

    _Widget = QWidget
else:

    class _Widget:
        """PySide allows a widget only one Qt base class."""


FINGER = 32  # no control is narrower or lower than this, before zoom
Action = Callable[[], object]


class Do(Struct, frozen=True):
    """Like `partial`, but equal to another of the same call, so that an unchanged view is skipped."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __call__(self) -> object:
        return self.function(*self.arguments)


def do(function: Callable[..., object], *arguments: object) -> Do:
    return Do(function, arguments)


class _Placed(Struct, frozen=True, kw_only=True):
    grow: int = 0  # its share of the room that is left in its row or column
    width: int = 0  # fixed, if given. Sizes are in pixels before zoom.


class View(_Placed, frozen=True):
    key: str  # names its widget from one input to the next

    def widget(self, parent: QWidget, stage: "Stage") -> "Part[Any]":
        raise NotImplementedError


V = TypeVar("V", bound=View)


class Part(_Widget, Generic[V]):
    """The widget of a view. Mix it in before a Qt class."""

    view: V
    stage: "Stage"
    _look: theme.Appearance | None = None

    def become(self, view: V) -> bool:
        """Whether it may now need another size."""
        look = theme.appearance()
        old = self.view if self._look is look else None
        if view is old or view == old:
            return False
        had = self.view.width if self._look else 0
        self.view, self._look = view, look
        if old is None:
            self.setObjectName(view.key)
        refitted = view.width != had or bool(had and not old)
        if refitted:
            self.setMinimumWidth(theme.px(view.width))
            self.setMaximumWidth(theme.px(view.width) or 16_777_215)
        resized = self.change(old) or refitted
        if resized:
            self.updateGeometry()
        return resized

    def change(self, old: V | None) -> bool:
        """Catch up with `self.view`. There is no `old` the first time, or after a new theme or zoom."""
        raise NotImplementedError

    def parts(self) -> "list[Part[Any]]":
        """Those that show inside it, in reading order."""
        return []

    def words(self) -> list[str]:
        """What it shows in writing."""
        return []

    def is_cut(self) -> bool:
        """Whether any of that has no room."""
        return False

    def walk(self) -> "Iterator[Part[Any]]":
        yield self
        for part in self.parts():
            yield from part.walk()


class Stage:
    def __init__(self, host: QWidget, through: Callable[[Action], None]) -> None:
        """Every press goes `through` the screen, which reports errors and describes itself again."""
        self.host, self.through = host, through
        self.root: Part[Any] | None = None
        self.scrolls: list[ScrollArea] = []
        self.unsettled = False
        self.last_pressed: QWidget | None = None

    def show(self, view: View, at: QRect) -> None:
        """Call `settle` afterwards."""
        if self.root is None:
            self.root = view.widget(self.host, self)
        if self.root.become(view) or self.root.geometry() != at:
            self.unsettled = True
        self.root.setGeometry(at)

    def settle(self) -> None:
        """Lays out now. Left to itself, Qt would paint between one level of layouts and the next."""
        if self.root and self.root.isHidden():
            self.root.show()
        if self.unsettled:
            self.unsettled = False
            shown = [scroll for scroll in self.scrolls if scroll.isVisible()]
            # Each round starts from the sizes that the last one gave.
            for last in (False, False, True):
                for scroll in shown:
                    scroll.choose_bar() if last else scroll.fit()
                for _ in range(3):
                    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for scroll in self.scrolls:
            scroll.follow()

    def walk(self) -> Iterator[Part[Any]]:
        return self.root.walk() if self.root else iter(())

    def find(self, key: str) -> Part[Any] | None:
        return next((part for part in self.walk() if part.view.key == key), None)

    def hide(self, widget: QWidget) -> None:
        """Qt would pass its focus to the next button, which Enter would then press."""
        focused = self.host.focusWidget()
        if focused and (focused is widget or widget.isAncestorOf(focused)):
            self.host.setFocus()
        widget.hide()
