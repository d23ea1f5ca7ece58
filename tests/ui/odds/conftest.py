import pytest

from companion.ui.odds.background import Background


@pytest.fixture
def solved(qtbot):
    """solved(player) waits until no solver is at work."""

    def wait(player):
        player.settle()
        qtbot.waitUntil(
            lambda: not any(b.busy for b in player.window.findChildren(Background)), timeout=60_000
        )
        return player.settle()

    return wait
