import hashlib
import socket
import subprocess
import sys
import time

import pytest

from genesieve.data import download as module
from genesieve.data.download import TRANSFERS, DownloadError, download, fetch_all
from genesieve.data.sources import Source, locate
from tests.support import serve

BODY = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(BODY).hexdigest()
ATTEMPTS = 5


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(module, "RETRY", module.RETRY.new(backoff_factor=0))
    monkeypatch.setattr(module, "FIRST_WAIT_ON_429", 0)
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
        ("a", None, "cut", "cut off", TRANSFERS),
        ("a", None, "cut chunks", "cut off", TRANSFERS),
        ("a", SHA256, 503, "HTTP 503", ATTEMPTS),
        ("wrong", SHA256, None, "checksum", TRANSFERS),
        ("empty", None, None, "empty", TRANSFERS),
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
    assert "MissingSchema" in fetch_all([Source("a", "a.csv")], tmp_path)["a"]
    (tmp_path / "file").touch()
    assert str(tmp_path / "file") in fetch_all([source(server)], tmp_path / "file")["a"]


def test_a_file_takes_one_request(server, tmp_path):
    assert list(fetch_all([source(server, name) for name in ("absent", "a")], tmp_path)) == ["absent"]
    assert server.hits == {"absent": 1, "a": 1}


def test_retry_after_is_honoured_and_a_host_that_keeps_refusing_is_left_alone(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.faults["a"] = ["retry after 70"] * ATTEMPTS
    failures = fetch_all([source(server), source(server, "b")], tmp_path)
    assert ["HTTP 429" in reason for reason in failures.values()] == [True, True]
    assert (waits, server.hits) == ([70] * (ATTEMPTS - 1), {"a": ATTEMPTS})


def test_a_limit_with_no_time_is_waited_out_for_over_a_minute_aloud(server, tmp_path, monkeypatch, capsys):
    monkeypatch.undo()
    monkeypatch.setenv("no_proxy", "*")
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.faults["a"] = [429] * (ATTEMPTS - 1)
    assert not fetch_all([source(server)], tmp_path)
    assert waits == [5, 10, 20, 40]
    assert "(HTTP 429). Waiting 40 s." in capsys.readouterr().err


def test_a_host_that_asks_for_an_hour_is_not_asked_again(server, tmp_path):
    server.faults["a"] = ["retry after 3600"]
    failures = fetch_all([source(server), source(server, "b")], tmp_path)
    assert ["Retry-After: 3600" in reason for reason in failures.values()] == [True, True]
    assert server.hits == {"a": 1}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {}),
        ({"ETag": '"1"'}, {"ETag": '"2"'}),
        (
            {"Last-Modified": "Tue, 02 Jan 2024 00:00:00 GMT"},
            {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"},
        ),
    ],
)
def test_a_users_file_is_transferred_again_unless_the_server_vouches_for_it(server, tmp_path, before, after):
    own, target = Source("a", f"{server.url}/a", may_change=True), tmp_path / "a"
    server.headers = before
    download(own, target)
    first = target.stat().st_ino
    download(own, target)
    assert (target.stat().st_ino == first) == bool(before)
    server.files["a"], server.headers = BODY[::-1], after
    download(own, target)
    assert target.read_bytes() == BODY[::-1]


def test_a_refusing_host_costs_only_its_own_files(server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failures = fetch_all([*many(closed.getsockname()[1]), source(server)], tmp_path)
    assert len(failures) == 25
    assert all(name in reason and "refused" in reason for name, reason in failures.items())
    assert (tmp_path / "a").read_bytes() == BODY


def test_with_no_network_a_host_is_tried_for_one_file(tmp_path, monkeypatch):
    lookups = []

    def look_up(*arguments):
        lookups.append(arguments)
        raise socket.gaierror(socket.EAI_NONAME, "no such name")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    failures = fetch_all(many(80), tmp_path)
    assert ["no such name" in reason for reason in failures.values()] == [True] * 25
    assert len(lookups) == 2


def test_a_host_that_connects_and_stays_silent_is_tried_for_one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUTS", (1, 0.1))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        failures = fetch_all(many(silent.getsockname()[1]), tmp_path)
        silent.setblocking(False)
        for _ in ("first try", "second try"):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert ["no answer" in reason for reason in failures.values()] == [True] * 25
