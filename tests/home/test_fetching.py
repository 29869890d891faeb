"""Kits of our own making, which hold no CTSS."""

import http.server
import io
import os
import shutil
import socket
import ssl
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from urllib.parse import urlsplit
from wsgiref.simple_server import make_server

import pytest
from dulwich import porcelain
from dulwich.repo import Repo
from dulwich.server import DictBackend
from dulwich.web import make_wsgi_chain

from ctss._errors import KitError
from ctss._home.install import fetch as fetching
from ctss._home.install import network, unpack
from ctss._home.install.addresses import git_address
from ctss._home.install.kit import FILE_TAPES, PROGRAM_TAPES


@pytest.fixture
def fetch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return lambda source: fetching.fetch(str(source), tmp_path / "scratch")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source" / "deep").mkdir(parents=True)
    (tmp_path / "source" / "deep" / "setup.tap").write_bytes(b"\x8f" * 3000)
    return tmp_path / "source"


@pytest.fixture
def serving():
    servers = []

    def serve(server):
        servers.append(server)
        threading.Thread(target=partial(server.serve_forever, 0.01)).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def web(serving, tmp_path):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    return serving(http.server.HTTPServer(("127.0.0.1", 0), handler))


@pytest.fixture
def commit(source):
    porcelain.init(source)
    porcelain.add(source, [source / "deep" / "setup.tap"])
    return porcelain.commit(
        source, b"A kit", author=b"A <a@example.org>", committer=b"A <a@example.org>"
    ).decode()


def is_whole(folder):
    return (folder / "deep" / "setup.tap").read_bytes() == b"\x8f" * 3000


@pytest.mark.parametrize("kind", ["tar", "gztar", "bztar", "xztar", "zip"])
def test_archives(fetch, source, tmp_path, kind):
    assert is_whole(fetch(shutil.make_archive(tmp_path / "kit", kind, source))[0])


def test_an_archive_on_the_web(fetch, source, tmp_path, web):
    shutil.make_archive(tmp_path / "kit", "gztar", source)
    assert is_whole(fetch(f"{web}/kit.tar.gz")[0])


@pytest.mark.parametrize("path", ["/kit", "/kit.git"])
def test_a_git_url(fetch, source, commit, serving, path):
    with Repo(source) as repository:
        url = serving(make_server("127.0.0.1", 0, make_wsgi_chain(DictBackend({path: repository}))))
        folder, found = fetch(url + path)
    assert is_whole(folder) and found == commit


def test_a_local_git_url(fetch, source, commit):
    folder, found = fetch(source.as_uri())
    assert is_whole(folder) and found == commit


@pytest.fixture
def history(source, commit):
    """Four commits: one tagged v1, one that has no name, the end of the branch old/kit, and HEAD."""
    who = {"author": b"A <a@example.org>", "committer": b"A <a@example.org>"}
    porcelain.tag_create(source, b"v1", author=who["author"], message=b"First", annotated=True)
    commits = {"tag": commit}
    for name in ("middle", "branch", "head"):
        commits[name] = porcelain.commit(source, name.encode(), **who).decode()
    with Repo(source) as repository:
        repository.refs[b"refs/heads/old/kit"] = commits["branch"].encode()
    return commits


@pytest.fixture
def forge(source, history, serving):
    """It has git at /team/kit, and a page at any other address. /busy is down, and so is git at /half."""
    with Repo(source) as repository:
        git = make_wsgi_chain(DictBackend({"/team/kit": repository}))

        def application(request, respond):
            path = request["PATH_INFO"] = urlsplit(request["PATH_INFO"]).path  # it is a proxy too
            is_git = path.endswith(("/info/refs", "/git-upload-pack"))
            if path.startswith("/busy") or (is_git and path.startswith("/half")):
                respond("503 Service Unavailable", [])
                return [b""]
            if request["QUERY_STRING"] == "crowded":
                respond("429 Too Many Requests", [])
                return [b""]
            if is_git and path.startswith("/team"):
                return git(request, respond)
            respond("200 OK", [("Content-Type", "text/html")])
            return [b"<html>\n<p>A page\n"]

        yield serving(make_server("127.0.0.1", 0, application))


@pytest.mark.parametrize(
    ("ending", "wanted"),
    [
        ("/", "head"),
        ("#readme", "head"),
        ("?crowded", "head"),
        ("?tab=readme-ov-file#quick-start", "head"),
        ("#v1", "tag"),
        ("/tree/v1", "tag"),
        ("/releases/tag/v1", "tag"),
        ("/tree/old/kit/deep", "branch"),
        ("/-/tree/old/kit?ref_type=heads", "branch"),
        ("/src/branch/old/kit", "branch"),
        ("/blob/old/kit/README.md#L3", "branch"),
        ("/commit/MIDDLE", "middle"),
    ],
)
def test_addresses_copied_from_a_browser(fetch, forge, history, ending, wanted):
    folder, found = fetch(f"{forge}/team/kit{ending.replace('MIDDLE', history['middle'][:8])}")
    assert is_whole(folder) and found == history[wanted]


def test_a_tag_of_a_local_repository(fetch, source, history):
    assert fetch(f"{source.as_uri()}#v1")[1] == history["tag"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/busy/kit", "503 Service Unavailable. Try again later"),
        ("/half/kit", "503"),
        ("/team/kit/tree/v2", "no branch, tag or commit 'v2'"),
        ("/team/kit/commit/0123456789", "no branch, tag or commit '0123456789'"),
        ("/blog/post", "not a git repository"),
    ],
)
def test_the_real_cause_is_passed_on(fetch, forge, path, message):
    with pytest.raises(KitError, match=message):
        fetch(forge + path)


@pytest.fixture
def silent(monkeypatch):
    """The address of a server that takes calls and says nothing. No proxy is set."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(network, "TIMEOUT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"


_HAS_SSH = pytest.mark.skipif(not shutil.which("ssh"), reason="ssh is not installed")


@pytest.mark.parametrize(
    "url",
    ["http://{}/kit", "http://{}/kit.git", "git://{}/kit", pytest.param("ssh://{}/kit", marks=_HAS_SSH)],
)
def test_a_silent_server_is_given_up(fetch, silent, url):
    with pytest.raises(KitError, match="timed out"):
        fetch(url.format(silent))


@pytest.mark.parametrize("name", ["HTTP_PROXY", "http_proxy"])
def test_git_goes_through_the_proxy(fetch, forge, silent, monkeypatch, name):
    monkeypatch.setattr(network, "TIMEOUT", 20)
    monkeypatch.setenv(name, forge)
    assert is_whole(fetch(f"http://{silent}/team/kit")[0])


def test_git_passes_the_proxy_by_when_told_to(fetch, forge, silent, monkeypatch):
    monkeypatch.setattr(network, "TIMEOUT", 20)
    monkeypatch.setenv("HTTP_PROXY", f"http://{silent}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert is_whole(fetch(f"{forge}/team/kit")[0])


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.parametrize("path", ["/kit", "/kit.git"])
def test_https_trusts_what_the_system_trusts(source, commit, serving, tmp_path, monkeypatch, path):
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=kit -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *options.split(), "-keyout", "key", "-out", "cert"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(tmp_path / "cert", tmp_path / "key")
    (first := tmp_path / "first").mkdir()
    with Repo(source) as repository:
        server = make_server("127.0.0.1", 0, make_wsgi_chain(DictBackend({path: repository})))
        server.socket = context.wrap_socket(server.socket, server_side=True)
        url = serving(server).replace("http", "https") + path
        with pytest.raises(KitError, match="certificate verify failed"):
            fetching.fetch(url, first)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert is_whole(fetching.fetch(url, tmp_path)[0])


def test_a_repository_may_be_named_like_a_page():
    assert git_address("https://forge.example/src/tree").url == "https://forge.example/src/tree"


@pytest.mark.parametrize(("path", "message"), [("/missing.zip", "404"), ("/", "not a tar or zip")])
def test_a_url_with_no_kit(fetch, web, path, message):
    with pytest.raises(KitError, match=message):
        fetch(web + path)


@pytest.mark.parametrize("kind", ["tar", "gztar", "zip"])
def test_a_truncated_archive(fetch, source, tmp_path, kind):
    (source / "noise").write_bytes(bytes(range(256)) * 400)
    archive = tmp_path / shutil.make_archive(tmp_path / "kit", kind, source)
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(KitError, match="cut short"):
        fetch(archive)


@pytest.mark.parametrize(
    "name", ["../../escaped", "a/../../../escaped", "..\\..\\escaped", "C:/escaped", "ABSOLUTE"]
)
def test_an_archive_cannot_write_outside_its_folder(fetch, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "kit.zip", "w") as archive:
        archive.writestr(name.replace("ABSOLUTE", str(tmp_path / "escaped")), "x")
    with pytest.raises(KitError, match="outside"):
        fetch(tmp_path / "kit.zip")
    assert not list(tmp_path.rglob("escaped"))


def test_links_in_an_archive_are_not_followed(fetch, tmp_path):
    link, file = tarfile.TarInfo("out"), tarfile.TarInfo("out/escaped")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "kit.tar", "w") as archive:
        archive.addfile(link)
        archive.addfile(file, io.BytesIO())
    fetch(tmp_path / "kit.tar")
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_an_archive_cannot_unpack_past_the_limit(fetch, source, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(unpack, "LARGEST", 2000)
    with pytest.raises(KitError, match="holds more than"):
        fetch(shutil.make_archive(tmp_path / "kit", kind, source))


def test_missing_wrong_and_partial_kits_are_told_apart(invoke, source, tmp_path):
    assert "There is no kit" in invoke("install", "--kit", tmp_path / "nowhere", status=1).stderr
    assert "not a CTSS kit" in invoke("eliza", "--kit", tmp_path / "home", status=1).stderr
    assert "lacks dsetup.tap" in invoke("install", "--kit", source, status=1).stderr
    for name in (*PROGRAM_TAPES, *FILE_TAPES):
        (source / "deep" / f"{name}.tap").write_bytes(b"\xc0" + b"\x40" * 77 + b"\x8f")
    assert "kit is damaged" in invoke("install", "--kit", source, status=1).stderr
    assert "not installed" in invoke("ls", "guest", status=1).stderr
