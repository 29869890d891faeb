"""Turns what the user named as a kit into a folder: a folder, an archive, a git repository or a URL."""

import http.client
import re
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path

from ..._errors import KitError
from ..._notices import progress
from ..._paths import user_path
from . import network, unpack
from .addresses import GitAddress, git_address

_GIT_ONLY = re.compile(r"(git|ssh|git\+\w+)://|[\w.-]+@[\w.-]+:|https?://[^#?]*\.git/?(#|$)")
_WITHOUT_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}/[^/]+/")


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
    from . import git  # slow to import

    try:
        return git.get(git_address(url), target)
    except git.CloneError as error:  # a forge that turns away readers of its pages may still answer git
        if is_busy:
            raise KitError(f"Cannot download {url}: {problem}. Try again later.") from None
        if not isinstance(error, git.NotGitError):
            raise
        raise KitError(
            f"No kit at {url}: {problem}, and it is not a git repository. Check the address."
        ) from None


def _from_git(address: GitAddress, target: Path) -> str:
    from . import git  # slow to import

    return git.get(address, target)
