"""Downloading a game's public catalogues. Nothing else in the app uses the network."""

import http.client
import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import truststore
from msgspec import Struct

from companion import __version__
from companion.forces.importers import bounds
from companion.rules.errors import CompanionError
from companion.rules.words import tr

SECTION = "community"
PATIENCE = 20.0  # seconds without an answer
_PIECE = 64 * 1024


class Repository(Struct, frozen=True):
    id: str
    name: str
    credit: str
    project: str  # on GitHub

    @property
    def address(self) -> str:
        return f"https://github.com/{self.project}/archive/HEAD.zip"


REPOSITORIES = (
    Repository("kill-team", "Kill Team 2024", "BSData", "BSData/wh40k-killteam"),
    Repository(
        "warhammer-6-definitive",
        "Warhammer 6th edition, definitive",
        "Lexicanum Imperialis and Karak Norn Wargaming Club",
        "lexicanum-imperialis/Warhammer-Fantasy-Battles-6th-Definitive-edition",
    ),
    Repository(
        "warhammer-6", "Warhammer 6th edition", "Ergo Fargo", "Ergofarg/Warhammer-Fantasy-6th-edition"
    ),
    Repository(
        "old-world", "The Old World", "Flammy, Giloushaker, Tidomann", "vflam/Warhammer-The-Old-World"
    ),
    Repository("mordheim", "Mordheim", "BSData", "BSData/mordheim"),
)


class Addresses(Struct, frozen=True):
    """The settings' section: the addresses that the player has changed, by repository."""

    addresses: dict[str, str] = {}

    def of(self, repository: Repository) -> str:
        return self.addresses.get(repository.id) or repository.address


def download(address: str, target: Path, progress: Callable[[int, int], None]) -> None:
    """`progress` gets the bytes so far and in all, or 0 if the server does not say. It may raise to stop."""
    host = _host(address)
    try:
        request = urllib.request.Request(address, headers={"User-Agent": f"tabletop-companion/{__version__}"})
        with _opener().open(request, timeout=PATIENCE) as response:
            _save(response, target, progress)
    except urllib.error.HTTPError as error:
        error.close()
        text = tr("{host} answered {status} {why}. Check the address, or try again later.")
        raise CompanionError(text.format(host=host, status=error.code, why=error.reason)) from None
    except urllib.error.URLError as error:
        raise _unreachable(host, error.reason) from None
    except (http.client.InvalidURL, ValueError):
        raise _no_address(address) from None
    except (OSError, http.client.HTTPException):
        raise _broke_off() from None


def _host(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        raise _no_address(address) from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise _no_address(address)
    return parts.hostname


def _opener() -> urllib.request.OpenerDirector:
    """For the web alone, so that no redirect leads to a file or an FTP server.

    Certificates are checked against the system's store: a frozen Python looks where its builder kept them.
    """
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    return opener


def _save(response: http.client.HTTPResponse, target: Path, progress: Callable[[int, int], None]) -> None:
    total, done = response.length or 0, 0
    with _created(target) as file:
        while True:
            if max(total, done) > bounds.ARCHIVE_SIZE:
                raise CompanionError(bounds.too_large(tr("The download"), bounds.ARCHIVE_SIZE))
            progress(done, total)
            if not (piece := response.read1(_PIECE)):
                break
            if not done and not b"PK".startswith(piece[:2]):
                raise CompanionError(
                    tr("That address gave no zip file. A Wi-Fi sign-in page can be the cause.")
                )
            try:
                done += file.write(piece)
            except OSError as error:
                raise _unwritable(target, error) from None
    if done < total:
        raise _broke_off()


def _created(target: Path) -> BinaryIO:
    try:
        return target.open("wb", buffering=0)
    except OSError as error:
        raise _unwritable(target, error) from None


def _unwritable(target: Path, error: OSError) -> CompanionError:
    return CompanionError(tr("Cannot write {path}: {why}.", path=target, why=error.strerror))


def _unreachable(host: str, reason: object) -> CompanionError:
    if isinstance(reason, ssl.SSLError):
        return CompanionError(tr("The connection to {host} could not be verified as secure.", host=host))
    if isinstance(reason, OSError):
        text = tr("Cannot reach {host}. You seem to be offline. Everything else in the app works without it.")
        return CompanionError(text.format(host=host))
    return CompanionError(tr("{host} pointed to something that is no web address.", host=host))


def _no_address(address: str) -> CompanionError:
    return CompanionError(
        tr("“{address}” is no web address. It should start with https://.", address=address)
    )


def _broke_off() -> CompanionError:
    return CompanionError(tr("The download broke off before its end. Check the connection and try again."))
