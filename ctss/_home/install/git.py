"""Gets a kit from a git repository. It needs no git on this computer."""

import math
import re
import stat
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import urllib3
from dulwich.client import GitClient, default_user_agent_string, get_transport_and_path
from dulwich.errors import NotGitRepository
from dulwich.object_store import iter_tree_contents
from dulwich.objectspec import parse_commit
from dulwich.repo import Repo

from ..._errors import KitError
from ..._notices import progress, warn
from . import network, unpack
from .addresses import GitAddress

_COMMIT = re.compile("[0-9a-f]{7,40}")


class CloneError(KitError):
    pass


class NotGitError(CloneError):
    pass


def get(address: GitAddress, target: Path) -> str:
    """Put the files in `target`, and return their commit."""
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
            raise NotGitError(f"{url} is not a git repository. Check the address.") from None
        cause = str(error) or type(error).__name__
        raise CloneError(f"Cannot clone {url}: {cause}. Check the address, or try again later.") from None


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


def _clone(address: GitAddress, repository: Repo) -> bytes:
    """One commit; or the whole history, for a commit that no branch or tag ends at."""
    client, path = _client(address.url)
    refs: Any = client.get_refs(path.encode()).refs
    wanted: Any = _choose(address, refs)
    if wanted in refs.values():
        client.fetch(path, repository, determine_wants=lambda refs, depth=None: [wanted], depth=1)
    else:
        client.fetch(path, repository)
    return bytes(wanted)


def _check_out(repository: Repo, tree: Any, source: str, target: Path) -> None:
    store = repository.object_store
    entries = [entry for entry in iter_tree_contents(store, tree) if stat.S_ISREG(entry.mode or 0)]
    unpack.check_sizes((store[entry.sha].raw_length() for entry in entries), source)
    for entry in entries:
        path = target / unpack.safe_name(entry.path.decode(errors="replace"), source)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(store[entry.sha].as_raw_string())


def _client(url: str) -> tuple[GitClient, str]:
    """And the repository's path on its server."""
    pool = _pool(url) if url.startswith(("http:", "https:")) else None
    # dulwich gives ssh no timeout. With these options, ssh asks after half the time, and then waits the rest.
    whole, half = math.ceil(network.TIMEOUT), math.ceil(network.TIMEOUT / 2)
    ssh = f"ssh -o ConnectTimeout={whole} -o ServerAliveInterval={half} -o ServerAliveCountMax=1"
    return get_transport_and_path(url, pool_manager=pool, timeout=network.TIMEOUT, ssh_command=ssh)


def _pool(url: str) -> urllib3.PoolManager:
    """With the proxy that urllib would take. dulwich by itself knows only the variables in small letters."""
    parts, proxies = urlsplit(url), urllib.request.getproxies()
    options: dict[str, Any] = {
        "headers": {"User-Agent": default_user_agent_string()},
        "timeout": network.TIMEOUT,
        "retries": urllib3.Retry(connect=0, read=0, other=0),
        "ssl_context": network.certificates(),
    }
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(parts.netloc.rpartition("@")[2]):
        return urllib3.PoolManager(**options)
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    credentials = urllib3.make_headers(proxy_basic_auth=address.auth and unquote(address.auth))
    return urllib3.ProxyManager(address.url, proxy_headers=credentials, **options)
