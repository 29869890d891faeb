"""The names of a site's files that Python reads in the browser. Each is stored compressed by gzip."""

import hashlib

CORE, DISKS = "core", "disks"


def of_cache(key: str) -> str:
    """A template or a source map, which is made at publishing."""
    return f"{key.partition(' ')[0]}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
