import hashlib
import socket
import subprocess
import sys
from threading import Event

import pytest

from genesieve.data import download as module
from genesieve.data.download import DownloadError, download, fetch_all
from genesieve.data.sources import Source, locate
from tests.support import serve

BODY = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(BODY).hexdigest()
ATTEMPTS = 4


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(module, "PAUSES", (0,) * (ATTEMPTS - 1))
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server():
    with serve({"a": BODY, "b": BODY, "wrong": BODY[::-1], "empty": b""}) as running:
        yield running


def source(server, name="a", sha256=SHA256):
    return Source(name, f"{server.url}/{name}", sha256)


def many(port):
    return [Source(f"file{i}", f"http://127.0.0.1:{port}/file{i}") for i in range(25)]


def test_git_blob_is_gits_id(tmp_path):
    (tmp_path / "a").write_bytes(b"hello\n")
    pinned = Source("a", "", git_blob="ce013625030ba8dba906f756967f9e9ca394464a")
    assert pinned.matches(tmp_path / "a")
    (tmp_path / "a").write_bytes(b"hullo\n")
    assert not pinned.matches(tmp_path / "a")


def test_locate_takes_the_first_sound_copy(tmp_path):
    folders = [tmp_path / name for name in ("absent", "damaged", "first", "second")]
    for folder, body in zip(folders[1:], [BODY[:-1], BODY, BODY], strict=True):
        folder.mkdir()
        (folder / "a").write_bytes(body)
    assert locate(Source("a", "", SHA256.upper()), folders) == folders[2] / "a"
    assert locate(Source("a", "", SHA256), folders[:2]) is None
    assert locate(Source("a", ""), folders) == folders[1] / "a"


def test_sources_load_no_heavy_library():
    code = "import sys, genesieve.data.sources; assert not {'numpy', 'pandas', 'requests'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("fault", [503, 429, "cut", "cut chunks", "cut unsized", "hang up", "stall"])
def test_a_passing_fault_is_retried(server, tmp_path, monkeypatch, fault):
    if fault == "stall":
        monkeypatch.setattr(module, "TIMEOUTS", (5, 0.5))
    server.faults["a"] = [fault]
    download(source(server), tmp_path / "new" / "a")
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [BODY]
    assert server.hits["a"] == 2


@pytest.mark.parametrize(
    ("name", "sha256", "fault", "cause", "hits"),
    [
        ("a", None, "cut", "cut off", ATTEMPTS),
        ("a", None, "cut chunks", "cut off", ATTEMPTS),
        ("a", SHA256, 503, "HTTP 503", ATTEMPTS),
        ("wrong", SHA256, None, "checksum", ATTEMPTS),
        ("empty", None, None, "empty", ATTEMPTS),
        ("absent", SHA256, None, "HTTP 404", 1),
    ],
)
def test_a_lasting_fault_leaves_the_target_alone(server, tmp_path, name, sha256, fault, cause, hits):
    server.faults[name] = [fault] * ATTEMPTS
    (tmp_path / name).write_bytes(b"before")
    with pytest.raises(DownloadError, match=rf"^cannot download {name} from 127\S+: .*{cause}.*\Z"):
        download(source(server, name, sha256), tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"before"]
    assert server.hits[name] == hits


def test_the_message_holds_no_password(server, tmp_path):
    with pytest.raises(DownloadError, match="404") as caught:
        download(Source("x", server.url.replace("//", "//me:secret@") + "/x"), tmp_path / "x")
    assert "secret" not in str(caught.value)


def test_a_malformed_url_and_an_unwritable_target_are_reported(server, tmp_path):
    assert "No scheme" in fetch_all([Source("a", "a.csv")], tmp_path, None)["a"]
    (tmp_path / "file").touch()
    assert str(tmp_path / "file") in fetch_all([source(server)], tmp_path / "file", None)["a"]


def test_fetch_all_gets_only_what_is_missing(server, tmp_path):
    mirror, cache = tmp_path / "mirror", tmp_path / "cache"
    mirror.mkdir()
    held = {"a": BODY, "b": b"damaged"}
    for name, body in held.items():
        (mirror / name).write_bytes(body)
    sources = [source(server, name) for name in ("absent", "a", "b", "absent")]
    for _ in range(2):
        assert list(fetch_all(sources, cache, mirror)) == ["absent"]
    assert server.hits == {"absent": 2, "b": 1}
    assert {path.name: path.read_bytes() for path in cache.iterdir()} == {"b": BODY}
    assert {path.name: path.read_bytes() for path in mirror.iterdir()} == held


def test_a_refusing_host_costs_only_its_own_files(server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failures = fetch_all([*many(closed.getsockname()[1]), source(server)], tmp_path, None)
    assert len(failures) == 25
    assert all(name in reason and "refused" in reason for name, reason in failures.items())
    assert (tmp_path / "a").read_bytes() == BODY


@pytest.mark.parametrize(("hangs", "cause", "tries"), [(False, "no such name", 2), (True, "timed out", 1)])
def test_with_no_network_a_host_is_tried_for_one_file(tmp_path, monkeypatch, hangs, cause, tries):
    lookups = []

    def look_up(*arguments):
        lookups.append(arguments)
        if hangs:
            Event().wait()
        raise socket.gaierror(socket.EAI_NONAME, "no such name")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    if hangs:
        monkeypatch.setattr(module, "PROBE_DEADLINE", 0.5)
    failures = fetch_all(many(80), tmp_path, None)
    assert [cause in reason for reason in failures.values()] == [True] * 25
    assert len(lookups) == tries


def test_a_host_that_connects_and_stays_silent_is_tried_for_one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "PROBE_TIMEOUT", 0.1)
    monkeypatch.setattr(module, "TIMEOUTS", (1, 0.1))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        failures = fetch_all(many(silent.getsockname()[1]), tmp_path, None)
        silent.setblocking(False)
        for _ in ("probe", "first file"):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert ["no answer" in reason for reason in failures.values()] == [True] * 25
