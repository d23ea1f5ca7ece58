import threading

import pytest

from tests.forces.importers.writing import Desk


@pytest.fixture
def desk(tmp_path, home):
    yield Desk(tmp_path / "desk", home)
    wait_for_imports()


def wait_for_imports():
    for thread in threading.enumerate():
        if thread.name == "import":
            thread.join(30)


@pytest.fixture
def settled():
    return wait_for_imports
