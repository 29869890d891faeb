from hypothesis import settings

from ctss._disk.names import FileName
from ctss._disk.transfer import from_host

NAME = FileName("SOME", "TEXT")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def put(content, name=NAME, kind=None, old=()):
    return from_host(content, name, "some.text", kind, old)
