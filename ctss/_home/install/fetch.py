"""Turns what the user named as a kit into a folder: a folder, an archive, a git repository or a URL."""

import http.client
import re
import stat
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..._errors import KitError
from ..._notices import progress, warn
from ..._paths import user_path
from . import network, unpack
from .addresses import GitAddress, git_address

if TYPE_CHECKING:
    from dulwich.repo import Repo

_GIT_ONLY = re.compile(r"(git|ssh|git\+\w+)://|[\w.-]+@[\w.-]+:|https?://[^#?]*\.git/?(#|$)")
_WITHOUT_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}/[^/]+/")
_COMMIT = re.compile("[0-9a-f]{7,40}")


class _CloneError(KitError):
    pass


class _NotGitError(_CloneError):
    pass


def fetch(source: str, scratch: Path) -> tuple[Path, str]:
    """The kit's folder, and its commit if it came from git."""
    target = user_path(scratch) / "kit"
    target.mkdir(exist_ok=True)
    if source.startswith("file://"):
        url, _, revision = source.removeprefix("file://").removeprefix("localhost").partition("#")
        source = urllib.request.url2pathname(url)
        if revision or Path(source, ".git").exists():
            return target, _from_git(GitAddress(source, (revision,) if revision else ()), target)
    if _GIT_ONLY.match(source):
        return target, _from_git(git_address(source), target)
    if re.match("https?://", source):
        return target, _from_web(source, target)
    path = user_path(source)
    if (path / "objects").is_dir() and (path / "HEAD").is_file():
        return target, _from_git(GitAddress(str(path)), target)
    if source and path.is_dir():
        return path, ""
    if not path.is_file():
        cure = "Name a folder, a tar or zip archive, or an https or git URL."
        if _WITHOUT_SCHEME.match(source):
            cure = f"If that is on the web, write https://{source}"
        raise KitError(f"There is no kit at {source}. {cure}")
    if not unpack.unpack(path, source, target):
        raise KitError(
            f"{source} is not a tar or zip archive, or is cut short. Get the kit again, or name its folder."
        )
    return target, ""


def _from_web(url: str, target: Path) -> str:
    """An archive, or failing that the git repository that the page belongs to."""
    download, problem = target.with_name("download"), "it is not a tar or zip archive"
    is_busy = False
    progress(f"Downloading {url}")
    try:
        with network.open_url(url) as response, download.open("wb") as file:
            while block := response.read(2**20):
                if file.write(block) and file.tell() > unpack.LARGEST:
                    raise unpack.too_large(url)
        if unpack.unpack(download, url, target):
            return ""
    except urllib.error.HTTPError as error:
        error.close()
        problem = f"the server said {error.code} {error.reason}"
        is_busy = error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise KitError(f"Cannot download {url}: {cause}. Check the address and your connection.") from None
    try:
        return _from_git(git_address(url), target)
    except _CloneError as error:  # a forge that turns away readers of its pages may still answer git
        if is_busy:
            raise KitError(f"Cannot download {url}: {problem}. Try again later.") from None
        if not isinstance(error, _NotGitError):
            raise
        raise KitError(
            f"No kit at {url}: {problem}, and it is not a git repository. Check the address."
        ) from None


def _from_git(address: GitAddress, target: Path) -> str:
    """Needs no git on this computer."""
    from dulwich.errors import NotGitRepository
    from dulwich.objectspec import parse_commit
    from dulwich.repo import Repo

    url = address.url
    progress(f"Cloning {url}")
    is_local = Path(url).is_dir()
    try:
        with (
            Repo(url) if is_local else Repo.init_bare(str(target.with_name("git")), mkdir=True) as repository
        ):
            wanted = _choose(address, repository.get_refs()) if is_local else _clone(address, repository)
            try:
                commit = parse_commit(repository, wanted)
            except KeyError:
                raise _no_such_revision(address) from None
            _check_out(repository, commit.tree, url, target)
            return str(commit.id.decode())
    except KitError:
        raise
    except Exception as error:  # dulwich and urllib3 raise dozens of kinds
        if isinstance(error, NotGitRepository) or re.search("content-type|info/refs format", str(error)):
            raise _NotGitError(f"{url} is not a git repository. Check the address.") from None
        cause = str(error) or type(error).__name__
        raise _CloneError(f"Cannot clone {url}: {cause}. Check the address, or try again later.") from None


def _no_such_revision(address: GitAddress) -> KitError:
    name = address.revisions[-1] if address.revisions else "HEAD"
    return KitError(f"{address.url} has no branch, tag or commit {name!r}. Check the address.")


def _choose(address: GitAddress, refs: Any) -> bytes:
    """The id, or the start of the id, of what the address names."""
    for name in address.revisions:
        for ref in (f"refs/tags/{name}", f"refs/heads/{name}", name):
            if ref.encode() in refs:
                return bytes(refs[ref.encode()])
        if _COMMIT.fullmatch(name):
            return name.encode()
    if b"HEAD" not in refs or (address.revisions and not address.may_be_heading):
        raise _no_such_revision(address)
    if address.revisions:
        warn(f"No branch or tag is called {address.revisions[0]!r}, so the default branch is taken.")
    return bytes(refs[b"HEAD"])


def _clone(address: GitAddress, repository: "Repo") -> bytes:
    """One commit; or the whole history, for a commit that no branch or tag ends at."""
    client, path = network.git_client(address.url)
    refs: Any = client.get_refs(path.encode()).refs
    wanted: Any = _choose(address, refs)
    if wanted in refs.values():
        client.fetch(path, repository, determine_wants=lambda refs, depth=None: [wanted], depth=1)
    else:
        client.fetch(path, repository)
    return bytes(wanted)


def _check_out(repository: "Repo", tree: Any, source: str, target: Path) -> None:
    from dulwich.object_store import iter_tree_contents

    store = repository.object_store
    entries = [entry for entry in iter_tree_contents(store, tree) if stat.S_ISREG(entry.mode or 0)]
    unpack.check_sizes((store[entry.sha].raw_length() for entry in entries), source)
    for entry in entries:
        path = target / unpack.safe_name(entry.path.decode(errors="replace"), source)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(store[entry.sha].as_raw_string())
