"""Which zoom suits a window of a given size."""

from PySide6.QtCore import QSize

_STEPS = (70, 80, 90, 100, 110, 125, 150, 175, 200)
LEAST = QSize(810, 400)  # a laptop at 200% has little more, under its title bar and over its task bar


def window_size(zoom: int) -> QSize:
    return QSize(1366, 768) * max(1, zoom / 100)


def normal(screen: QSize) -> int:
    """A system's scaling of 200% leaves few pixels, but large ones. The builder wants about 1180 by 620."""
    roomy = [zoom for zoom in _STEPS if zoom <= min(100, screen.width() / 11.8, screen.height() / 6.2)]
    return max(roomy, default=_STEPS[0])


def _most(room: QSize) -> float:
    """The table needs about 900 by 500 before zoom."""
    return max(_STEPS[0], min(room.width() / 9, room.height() / 5))


def _steps(room: QSize) -> list[int]:
    return [zoom for zoom in _STEPS if zoom <= _most(room)]


def fitted(zoom: int, room: QSize) -> int:
    return zoom if zoom <= _most(room) else _steps(room)[-1]


def stepped(zoom: int, step: int, room: QSize) -> int:
    steps = _steps(room)
    nearest = min(range(len(steps)), key=lambda n: abs(steps[n] - zoom))
    return steps[max(0, min(len(steps) - 1, nearest + step))]
