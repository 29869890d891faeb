"""The ELIZAs and scripts that visitors are given, by their contents: a change to any makes a new catalog."""

import json

from .._digests import digest
from .._disk.filesystem import FileSystem
from .._disk.masters import shown
from .._disk.names import TAPE
from .._disk.orders import PORTER
from .._eliza.edition import Catalog
from . import provenance


def read(files: FileSystem) -> Catalog:
    digests = {name: digest(files.image(files.find(PORTER, name).first)) for name in shown(files.disks)}
    programs = {name.name1: known for name, known in digests.items() if name.name1 != TAPE}
    tapes = {int(n.name2): known for n, known in digests.items() if n.name1 == TAPE and n.name2.isdigit()}
    origins = {account: provenance.origin(files, account) for account in programs}
    foreign = {account: origin.description for account, origin in origins.items() if not origin.is_original}
    of_kit = json.loads(files.disks.labels.get("kit", "{}")).get("sha256")
    kit = of_kit and digest(json.dumps(of_kit, sort_keys=True).encode())
    return Catalog(programs, dict(sorted(tapes.items())), foreign, kit)
