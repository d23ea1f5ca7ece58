"""packaging/launch.py, with the system around it played by stand-ins. `.ci/run` runs it for real."""

import ast
import importlib.util
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "packaging" / "launch.py"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("launch", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.ran = tmp_path, []
    (tmp_path / "pyproject.toml").write_text("one")

    def succeeds(*command, quiet=False):
        module.ran.append(" ".join(map(str, command)))
        python = module.python_in(tmp_path / ".venv")
        if "venv" in command:
            python.parent.mkdir(parents=True)
            python.touch()
        return python.exists() or command[0] == "apt-get"

    module.succeeds = succeeds
    monkeypatch.setenv("DEBIAN_FRONTEND", "")
    monkeypatch.setattr(module.shutil, "which", lambda name: name == "apt-get")
    return module


def installs(launch, testing):
    launch.ran.clear()
    launch.provide_venv(launch.ROOT / ".venv", testing)
    return [command.rpartition(str(launch.ROOT))[2] for command in launch.ran if "install" in command.split()]


def test_it_needs_only_the_standard_library_and_an_old_python_can_read_it():
    tree = ast.parse(SCRIPT.read_text(), feature_version=(3, 8))
    named = {n.names[0].name for n in ast.walk(tree) if isinstance(n, ast.Import)}
    named |= {n.module for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    assert named <= sys.stdlib_module_names


def test_it_installs_once_and_again_when_the_requirements_change(launch):
    assert [installs(launch, testing) for testing in (False, False, True, True, False)] == [
        [""], [], ["[test]"], [], [],
    ]  # fmt: skip
    (launch.ROOT / "pyproject.toml").write_text("two")
    assert installs(launch, False) == [""]


def test_it_names_the_missing_packages(launch):
    launch.loads = lambda library: library not in ("libEGL.so.1", "libxcb-cursor.so.0")
    launch.is_root = lambda: False
    with pytest.raises(launch.LaunchError, match=r"sudo apt-get install libegl1 libxcb-cursor0$"):
        launch.provide_libraries(window=True)
    assert launch.ran == []


def test_as_root_it_installs_them(launch):
    launch.loads = lambda library: library not in ("libEGL.so.1", "libxcb-cursor.so.0")
    launch.is_root = lambda: True
    launch.provide_libraries(window=False)
    assert launch.ran[-1] == "apt-get install -y -qq --no-install-recommends libegl1"
