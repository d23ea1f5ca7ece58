"""Against a server on the loopback address. No test here can reach the real addresses."""

import gc
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PySide6.QtTest import QTest

from companion.forces import community
from companion.forces.community import REPOSITORIES, SECTION, Addresses, Repository
from companion.forces.importers import bounds
from companion.rules.errors import CompanionError
from companion.storage.settings import Settings
from tests.forces.importers import made_up
from tests.forces.importers.writing import zipped

ARCHIVE = zipped({f"repo-main/{name}": text for name, text in made_up.IMPORTS["kill-team-catalogue"].items()})
DEFAULTS = [each.address for each in REPOSITORIES]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        way = self.path.strip("/")
        body = b"<html>Sign in</html>" if way == "page" else ARCHIVE
        self.send_response({"gone": 404, "moved": 302}.get(way, 200))
        if way == "moved":
            self.send_header("Location", "/unsized")
        if way != "unsized":
            self.send_header("Content-Length", str(bounds.ARCHIVE_SIZE + 1 if way == "huge" else len(body)))
        self.end_headers()
        self.wfile.write(body[:500] if way in ("cut", "stalls") else body)
        if way == "stalls":
            self.server.released.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.asked, made.released = [], threading.Event()
        made.address = f"http://127.0.0.1:{made.server_port}"
        monkeypatch.setattr(Repository, "address", property(lambda each: f"{made.address}/{each.id}"))
        thread = threading.Thread(target=made.serve_forever, args=(0.01,))
        thread.start()
        yield made
        made.released.set()
        made.shutdown()
        thread.join()


@pytest.fixture
def player(sit_down, desk, server):
    made = sit_down()
    made.window.menu["community"].trigger()
    return made.settle()


@pytest.fixture
def download(player, qtbot):
    def press(address="", wait=True):
        if address:
            player.front.address.clear()
            QTest.keyClicks(player.front.address, address)
        player.click("Download")
        qtbot.waitUntil(lambda: not (wait and player.front.busy), timeout=30_000)
        return player.settle().front

    return press


def test_the_defaults_are_each_repositorys_archive():
    assert DEFAULTS[0] == "https://github.com/BSData/wh40k-killteam/archive/HEAD.zip"
    assert len(set(DEFAULTS)) == 5


def test_nothing_is_fetched_until_the_player_asks(player, server):
    player.press("Down", "Down", "Esc")
    assert server.asked == []


def test_the_chosen_game_is_downloaded_and_imported(player, download, server, desk):
    player.press("Down")
    assert download().heading.text() == "Imported Lamplighters"
    assert server.asked == [f"/{REPOSITORIES[1].id}"]
    assert "Lamplighters" in [entry.name for entry in desk.library.packs()]


def test_a_changed_address_is_kept_and_a_redirect_is_followed(download, server, home):
    assert download(f"{server.address}/moved").heading.text() == "Imported Lamplighters"
    assert Settings(home).get(SECTION, Addresses).of(REPOSITORIES[0]) == f"{server.address}/moved"


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("gone", "answered 404"),
        ("page", "no zip file"),
        ("cut", "broke off"),
        ("huge", "the limit is 200 MB"),
    ],
)
def test_a_failed_download_says_why_and_can_be_tried_again(download, server, desk, way, message):
    assert message in download(f"{server.address}/{way}").problem.text()
    assert desk.stored() == {}
    assert download(f"{server.address}/good").heading.text() == "Imported Lamplighters"


def test_offline_is_told_plainly(download):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        dialog = download(f"http://127.0.0.1:{deaf.getsockname()[1]}/a.zip")
    assert "You seem to be offline" in dialog.problem.text()


def test_a_server_that_goes_silent_is_given_up(download, server, monkeypatch):
    monkeypatch.setattr(community, "PATIENCE", 0.5)
    assert "broke off" in download(f"{server.address}/stalls").problem.text()


def test_an_address_that_is_not_on_the_web_is_refused(download, desk):
    (path,) = desk.put({"a.zip": ARCHIVE})
    assert "no web address" in download(path.as_uri()).problem.text()


def test_progress_shows_and_cancel_does_not_wait_for_the_server(
    player, download, server, qtbot, desk, settled
):
    dialog = download(f"{server.address}/stalls", wait=False)
    qtbot.waitUntil(lambda: (dialog.bar.value(), dialog.bar.maximum()) == (500, len(ARCHIVE)))
    assert player.click("Cancel").front is player.window
    server.released.set()
    settled()
    assert desk.stored() == {}


@pytest.fixture
def secure(server, tmp_path):
    """The server behind a certificate of its own making, which is in the file returned."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    (tmp_path / "request").write_text("[req]\ndistinguished_name = name\n[name]\n")
    make = "openssl req -x509 -config request -newkey rsa:2048 -nodes -keyout key.pem -out own.pem"
    words = [*make.split(), "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.address = server.address.replace("http", "https")
    return tmp_path / "own.pem"


def test_a_certificate_that_the_system_does_not_trust_is_refused(server, secure, tmp_path):
    with pytest.raises(CompanionError, match="could not be verified"):
        community.download(server.address, tmp_path / "data.zip", lambda *_: None)
    assert server.asked == []


@pytest.mark.skipif(sys.platform != "linux", reason="a test cannot add to the other systems' stores")
def test_the_systems_certificates_are_found_where_python_was_not_built_to_look(
    server, secure, tmp_path, monkeypatch
):
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(secure)])
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "on-the-builders-machine"))
    community.download(server.address, tmp_path / "data.zip", lambda *_: None)
    assert (tmp_path / "data.zip").read_bytes() == ARCHIVE


def test_no_garbage_is_collected_while_the_thread_lives_even_after_cancel(server, player, download, qtbot):
    qtbot.waitUntil(gc.isenabled)
    download(f"{server.address}/stalls", wait=False)
    qtbot.waitUntil(lambda: server.asked == ["/stalls"])
    qtbot.wait(100)
    player.click("Cancel")
    qtbot.wait(100)
    assert not gc.isenabled()
    server.released.set()
    qtbot.waitUntil(gc.isenabled)
