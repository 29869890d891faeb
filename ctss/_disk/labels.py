"""The disks' labels that hold a JSON object. They are the host's own records, and CTSS never sees them."""

import json
from typing import Any

from emu7094 import Disks


def read(disks: Disks, label: str) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads(disks.labels.get(label, "{}"))
    return entries


def set_entry(disks: Disks, label: str, key: str, value: Any) -> None:
    """An empty value removes the entry."""
    if (entries := read(disks, label)).get(key) != (value or None):
        disks.labels[label] = json.dumps({k: v for k, v in (entries | {key: value}).items() if v})
