"""The short digest by which a program, a script or a file is known. Saved records and labels hold these."""

import hashlib
import struct
from collections.abc import Sequence


def digest(data: bytes | Sequence[int]) -> str:
    """Of bytes, or of the 7094's words."""
    packed = data if isinstance(data, bytes) else struct.pack(f"<{len(data)}q", *data)
    return hashlib.sha256(packed).hexdigest()[:16]
