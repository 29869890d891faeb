"""The ELIZAs and scripts that visitors are given, by their contents: a change to any makes a new catalog."""

import json

from .._digests import digest
from .._disk import labels, masters
from .._disk.filesystem import FileSystem
from .._disk.names import TAPE
from .._disk.orders import PORTER
from .._eliza.edition import Catalog
from . import provenance

#: Those that a catalog depends on, of the labels that can change.
LABELS = (masters.LABEL, provenance.BUILDS, provenance.ORIGINALS)


def read(files: FileSystem) -> Catalog:
    digests = {
        name: digest(files.image(files.find(PORTER, name).first)) for name in masters.shown(files.disks)
    }
    programs = {name.name1: known for name, known in digests.items() if name.name1 != TAPE}
    tapes = {int(n.name2): known for n, known in digests.items() if n.name1 == TAPE and n.name2.isdigit()}
    foreign = {name: origin for name in programs if (origin := provenance.foreign_origin(files, name))}
    of_kit = labels.read(files.disks, "kit").get("sha256")
    kit = of_kit and digest(json.dumps(of_kit, sort_keys=True).encode())
    return Catalog(programs, dict(sorted(tapes.items())), foreign, kit)
