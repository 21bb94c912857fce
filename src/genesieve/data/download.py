"""Downloading source files."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry
from urllib3.exceptions import MaxRetryError

from genesieve.data.sources import Source, locate
from genesieve.errors import InputError
from genesieve.files import atomic

# All in seconds.
TIMEOUTS = (10, 60)  # to connect, and between bytes
PAUSES = (0.5, 2, 5)  # before each retry
PROBE_TIMEOUT = 2
PROBE_DEADLINE = 10

# One more try, for a name look-up or a connection that fails by chance.
PROBE_RETRY = Retry(1, read=False, respect_retry_after_header=False)
TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
CHUNK_BYTES = 1 << 16


class DownloadError(InputError):
    """A file could not be had. The message is one line."""

    def __init__(self, source: Source, cause: str) -> None:
        super().__init__(f"cannot download {source.name} from {_host(source)}: {cause}")
        self.cause = cause


class UnreachableError(DownloadError):
    """The host does not answer, so its other files are not worth trying."""


class _TransientError(DownloadError):
    """Another attempt may succeed."""


def fetch_all(sources: Iterable[Source], cache: Path, mirror: Path | None) -> dict[str, str]:
    """Download into `cache` what neither folder holds. Returns file name → reason, for each failure."""
    failures: dict[str, str] = {}
    unreachable: dict[str, str] = {}
    for source in dict.fromkeys(sources):
        if locate(source, [mirror, cache] if mirror else [cache]):
            continue
        try:
            if cause := unreachable.get(_host(source)):
                raise UnreachableError(source, cause)
            download(source, cache / source.name)
        except DownloadError as error:
            failures[source.name] = str(error)
            if isinstance(error, UnreachableError):
                unreachable[_host(source)] = error.cause
    return failures


def download(source: Source, target: Path) -> None:
    """Save `source` as `target`, which appears only once it is whole and has passed its checksum."""
    answered = _probe(source)
    for pause in PAUSES:
        with suppress(_TransientError):
            return _attempt(source, target, answered)
        time.sleep(pause)
    return _attempt(source, target, answered)


def _probe(source: Source) -> bool:
    """Raise UnreachableError unless the host takes a connection. Returns whether it also answered.

    requests has no time-out for the name look-up, and applies the others to each of a host's addresses in
    turn. Where packets vanish that adds up to minutes, so this waits on a thread, under one deadline.
    """
    outcome: SimpleQueue[Exception | None] = SimpleQueue()

    def ask() -> None:
        try:
            with requests.Session() as session:
                session.mount(f"{urlsplit(source.url).scheme}://", HTTPAdapter(max_retries=PROBE_RETRY))
                session.head(source.url, timeout=PROBE_TIMEOUT)
            outcome.put(None)
        except Exception as error:
            outcome.put(error)

    Thread(target=ask, daemon=True).start()
    try:
        error = outcome.get(timeout=PROBE_DEADLINE)
    except Empty:
        raise UnreachableError(source, "no connection (timed out)") from None
    if error and _failed_to_connect(error):
        raise UnreachableError(source, f"no connection ({_cause(error)})")
    return error is None


def _attempt(source: Source, target: Path, answered: bool) -> None:
    # Uncompressed, so that the promised length is the file's.
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(source.url, headers=headers, stream=True, timeout=TIMEOUTS) as response:
            if response.status_code != requests.codes.ok:
                kind = _TransientError if response.status_code in TRANSIENT_STATUSES else DownloadError
                raise kind(source, f"HTTP {response.status_code} {response.reason}".strip())
            _save(response, source, target)
    except requests.Timeout as error:
        raise (_TransientError if answered else UnreachableError)(source, "no answer (timed out)") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _TransientError(source, "the transfer was cut off") from error
    except requests.ConnectionError as error:
        raise _TransientError(source, f"the connection failed ({_cause(error)})") from error
    except OSError as error:  # a malformed URL, or a full disk
        raise DownloadError(source, str(error)) from error


def _save(response: requests.Response, source: Source, target: Path) -> None:
    size = response.raw.length_remaining
    # disable=None draws the bar only on a terminal.
    progress = tqdm(desc=source.name, total=size, unit="B", unit_scale=True, disable=None)
    with atomic(target) as scratch, progress:
        with scratch.open("wb") as stream:
            for chunk in response.iter_content(CHUNK_BYTES):
                progress.update(stream.write(chunk))
        if not scratch.stat().st_size:
            raise _TransientError(source, "the file arrived empty")
        if not source.matches(scratch):
            raise _TransientError(source, "the file does not match its checksum")


def _host(source: Source) -> str:
    """Host and port, without any password that the URL holds."""
    return urlsplit(source.url).netloc.rpartition("@")[2]


def _failed_to_connect(error: Exception) -> bool:
    return any(isinstance(argument, MaxRetryError) for argument in error.args)


def _cause(error: BaseException) -> str:
    """The system's own few words, from under the layers that requests wraps them in."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
