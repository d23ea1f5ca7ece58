"""Which zoom suits a window of a given size."""

from PySide6.QtCore import QSize

_STEPS = (70, 80, 90, 100, 110, 125, 150, 175, 200)


def window_size(zoom: int) -> QSize:
    return QSize(1366, 768) * max(1, zoom / 100)


def _most(room: QSize) -> float:
    """The table needs about 900 by 510 before zoom."""
    return max(100, min(room.width() / 9, room.height() / 5.1))


def _steps(room: QSize) -> list[int]:
    return [zoom for zoom in _STEPS if zoom <= _most(room)]


def fitted(zoom: int, room: QSize) -> int:
    return zoom if zoom <= _most(room) else _steps(room)[-1]


def stepped(zoom: int, step: int, room: QSize) -> int:
    """No step means the normal size."""
    steps = _steps(room)
    nearest = min(range(len(steps)), key=lambda n: abs(steps[n] - zoom))
    return steps[max(0, min(len(steps) - 1, nearest + step))] if step else 100
