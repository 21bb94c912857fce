"""Downloading source files."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry

from genesieve.data.sources import Source
from genesieve.errors import InputError
from genesieve.files import atomic

TIMEOUTS = (10, 60)  # seconds to connect, and between bytes
# Waits 0, 2, 4 and 8 seconds, or as long as the server's Retry-After says, up to a limit.
RETRY = Retry(
    total=4,
    connect=1,
    read=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=600,
    raise_on_status=False,
)
# urllib3 retries up to a response's headers, and not a body that arrives damaged.
TRANSFERS = 3
CHUNK_BYTES = 1 << 16


class DownloadError(InputError):
    """A file could not be had. The message is one line."""

    def __init__(self, source: Source, cause: str) -> None:
        super().__init__(f"cannot download {source.name} from {_host(source)}: {cause}")
        self.cause = cause


class HostError(DownloadError):
    """The host does not answer, or has had enough requests, so its other files are not worth trying."""


class _DamagedError(DownloadError):
    """Another transfer may succeed."""


def fetch_all(sources: Iterable[Source], cache: Path) -> dict[str, str]:
    """Download into `cache`. Returns file name → reason, for each failure."""
    failures: dict[str, str] = {}
    given_up: dict[str, str] = {}
    for source in sources:
        try:
            if cause := given_up.get(_host(source)):
                raise HostError(source, cause)
            download(source, cache / source.name)
        except DownloadError as error:
            failures[source.name] = str(error)
            if isinstance(error, HostError):
                given_up[_host(source)] = error.cause
    return failures


def download(source: Source, target: Path) -> None:
    """Save `source` as `target`, which appears only once it is whole and has passed its checksum."""
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        for _ in range(TRANSFERS - 1):
            with suppress(_DamagedError):
                return _transfer(session, source, target)
        return _transfer(session, source, target)


def _transfer(session: requests.Session, source: Source, target: Path) -> None:
    try:
        # Uncompressed, so that the promised length is the file's.
        response = session.get(
            source.url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=TIMEOUTS
        )
    except (requests.ConnectionError, requests.Timeout) as error:
        raise HostError(source, f"no answer ({_cause(error)})") from error
    except requests.RequestException as error:  # its own message would show the URL, with any password
        raise DownloadError(source, f"the URL cannot be used ({type(error).__name__})") from error
    with response:
        if response.status_code != requests.codes.ok:
            kind = HostError if response.status_code == requests.codes.too_many_requests else DownloadError
            raise kind(source, f"HTTP {response.status_code} {response.reason}".strip())
        try:
            _save(response, source, target)
        except requests.RequestException as error:
            raise _DamagedError(source, "the transfer was cut off") from error
        except OSError as error:
            raise DownloadError(source, f"cannot write {target}: {error.strerror}") from error


def _save(response: requests.Response, source: Source, target: Path) -> None:
    size = response.raw.length_remaining
    # disable=None draws the bar only on a terminal.
    progress = tqdm(desc=source.name, total=size, unit="B", unit_scale=True, disable=None)
    with atomic(target) as scratch, progress:
        with scratch.open("wb") as stream:
            for chunk in response.iter_content(CHUNK_BYTES):
                progress.update(stream.write(chunk))
        if not scratch.stat().st_size:
            raise _DamagedError(source, "the file arrived empty")
        if not source.matches(scratch):
            raise _DamagedError(source, "the file does not match its checksum")


def _host(source: Source) -> str:
    """Host and port, without any password that the URL holds."""
    return urlsplit(source.url).netloc.rpartition("@")[2]


def _cause(error: BaseException) -> str:
    """The system's own few words, from under the layers that requests wraps them in."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
