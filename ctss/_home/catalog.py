"""The ELIZAs and scripts that visitors are given, by their contents: a change to any makes a new catalog."""

import hashlib
import json

from .._disk.filesystem import FileSystem
from .._disk.masters import shown
from .._disk.names import TAPE, FileName
from .._disk.orders import PORTER
from .._eliza.edition import Catalog
from . import provenance
from .installation import Installation


def read(system: Installation) -> Catalog:
    digests = system.look(lambda: {name: _digest(system.files, name) for name in shown(system.disks)})
    programs = {name.name1: digest for name, digest in digests.items() if name.name1 != TAPE}
    tapes = {int(n.name2): digest for n, digest in digests.items() if n.name1 == TAPE and n.name2.isdigit()}
    origins = system.look(lambda: {account: provenance.origin(system.files, account) for account in programs})
    foreign = {account: origin.description for account, origin in origins.items() if not origin.is_original}
    files = json.loads(system.disks.labels.get("kit", "{}")).get("sha256")
    kit = files and hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:16]
    return Catalog(programs, dict(sorted(tapes.items())), foreign, kit)


def _digest(files: FileSystem, name: FileName) -> str:
    digest = hashlib.sha256()
    for _, data in files.chain(files.find(PORTER, name).first):
        digest.update(data)
    return digest.hexdigest()[:16]
