import pytest

from tests.forces.importers.writing import Desk


@pytest.fixture
def desk(tmp_path, home):
    return Desk(tmp_path / "desk", home)
