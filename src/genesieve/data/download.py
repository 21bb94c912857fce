"""Downloading source files."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from http.client import responses
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import MaxRetryError

from genesieve.data.sources import Source
from genesieve.data.urls import without_secrets
from genesieve.errors import InputError
from genesieve.files import atomic, write_text

TIMEOUTS = (10, 60)  # seconds to connect, and between bytes
FIRST_WAIT_ON_429, LONGEST_WAIT = 5, 600
VERSION_HEADERS = ("ETag", "Last-Modified", "Content-Length")


class _Retry(Retry):
    """Says why nothing is happening, and never asks again sooner than the server allows."""

    def increment(self, method: Any = None, url: Any = None, *others: Any, **named: Any) -> Any:
        response = named.get("response")
        if response and (self.get_retry_after(response) or 0) > LONGEST_WAIT:
            raise MaxRetryError(named["_pool"], "")
        return super().increment(method, url, *others, **named)

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        asked = super().get_retry_after(response)
        if asked is None and response.status == requests.codes.too_many_requests:
            return FIRST_WAIT_ON_429 * 2 ** (len(self.history) - 1)  # together, over a minute
        return asked

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        if (seconds := self.get_retry_after(response) or 0) >= FIRST_WAIT_ON_429:
            print(f"The server is busy (HTTP {response.status}). Waiting {seconds:.0f} s.", file=sys.stderr)
        return super().sleep_for_retry(response)


# Where the server sets no time, waits 0, 2, 4 and 8 seconds.
RETRY = _Retry(
    total=4,
    connect=1,
    read=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=1,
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
    record = target.with_name(f".{target.name}.version")
    known = json.loads(record.read_bytes()) if record.exists() and target.exists() else {}
    # Uncompressed, so that the promised length is the file's.
    headers = {"Accept-Encoding": "identity"}
    # Not If-Modified-Since, which would miss a file that was replaced by an older one.
    if "ETag" in known:
        headers["If-None-Match"] = known["ETag"]
    try:
        response = session.get(source.url, headers=headers, stream=True, timeout=TIMEOUTS)
    except (requests.ConnectionError, requests.Timeout) as error:
        raise HostError(source, f"no answer ({_cause(error)})") from None
    except (requests.RequestException, ValueError) as error:  # their messages show the URL's secrets
        raise DownloadError(source, f"the URL cannot be used ({type(error).__name__})") from None
    with response:
        version = {name: response.headers[name] for name in VERSION_HEADERS if name in response.headers}
        if known and response.status_code == requests.codes.not_modified:
            return
        if response.status_code != requests.codes.ok:
            raise _refusal(source, response)
        if known and version == known:
            return
        try:
            record.unlink(missing_ok=True)
            _save(response, source, target)
            if source.may_change and version.keys() - {"Content-Length"}:
                write_text(record, json.dumps(version))
        except requests.RequestException as error:
            raise _DamagedError(source, "the transfer was cut off") from error
        except OSError as error:
            raise DownloadError(source, f"cannot write {target}: {error.strerror}") from error


def _refusal(source: Source, response: requests.Response) -> DownloadError:
    # The standard words, since the server's own may quote the request.
    cause = f"HTTP {response.status_code} {responses.get(response.status_code, '')}".strip()
    if response.status_code == requests.codes.too_many_requests or "Retry-After" in response.headers:
        wait = response.headers.get("Retry-After", "not given")
        return HostError(source, f"{cause} (Retry-After: {wait}). Run it again later, or use --mirror")
    return DownloadError(source, cause)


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
    return without_secrets("".join(source.url.split())).partition("://")[2].partition("/")[0]


def _cause(error: BaseException) -> str:
    """The system's own few words, from under the layers that requests wraps them in."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__
