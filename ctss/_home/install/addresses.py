"""A repository's git address, from the address of one of its pages as a browser shows it."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

#: What GitHub, GitLab, Gitea and Bitbucket put between a repository and the name of a branch, tag or commit.
_PAGE = re.compile(
    r"(?P<repository>(?:/[^/]+){2,}?)(?:/-)?"
    r"/(?:tree|blob|commits?|releases/tag|tags|src/(?:branch|tag|commit)|src)/(?P<rest>.+)"
)


@dataclass(frozen=True)
class GitAddress:
    url: str
    #: The names that may be meant, the likeliest first. None at all means the default branch.
    revisions: tuple[str, ...] = ()
    #: After a page's # may stand a tag, or a heading such as `readme`.
    may_be_heading: bool = False


def git_address(address: str) -> GitAddress:
    url, _, fragment = address.partition("#")
    named = (unquote(fragment),) if fragment else ()
    if not re.match("https?://", url):
        return GitAddress(url.removeprefix("git+"), named)
    parts = urlsplit(url)
    site, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
    if path.endswith(".git"):
        return GitAddress(site + path, named)
    if page := _PAGE.fullmatch(path):
        steps = unquote(page["rest"]).split("/")  # a branch's name may have slashes, and a folder may follow
        names = ("/".join(steps[:end]) for end in range(len(steps), 0, -1))
        return GitAddress(site + page["repository"], tuple(names))
    return GitAddress(site + path, named, may_be_heading=True)
