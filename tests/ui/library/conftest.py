import pytest

from tests.ui.library.hands import Hands


@pytest.fixture
def player(themed, qtbot, home):
    """At the home screen."""
    player = Hands(home)
    yield player
    player.close()
