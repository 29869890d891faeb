"""The CTSS that a site carries: the system as installed, and the ELIZAs that visitors get."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ..._disk import accounts
from ..._disk.filesystem import FileSystem
from ..._disk.masters import shown
from ..._disk.orders import PORTER
from ..._disk.sealing import only_files
from ..._eliza import selection
from ..._eliza.edition import Edition
from ..._eliza.source_maps import source_map
from ..._eliza.template import template_for
from ..._errors import AccountError, DiskError, ScriptError
from ..._home import catalog, provenance
from ..._home.building.build import build
from ..._home.computer import COMPUTER
from ..._home.installation import Installation
from ..._home.service import Service
from ..._host import Host
from ..._programs.folder import ProgramFolder
from ..own_ctss import OWN_ACCOUNT

_ELSEWHERE = "the publisher's sources"


def edition_for_site(owner: Service, programs: Sequence[ProgramFolder], users: Sequence[str]) -> Edition:
    """`programs` are built on it, and the files of `users` are copied to it. The owner's is only read."""
    if not (disks := owner.installed_disks()):
        raise DiskError(
            "The disks as they were installed have not been kept, and only those may be published. "
            "Set CTSS_HOME to a new folder, run `ctss install --kit KIT`, and publish from there."
        )
    present, system = FileSystem(owner.clean_disks()), Installation(disks)
    try:
        service = Service(system)
        for name, account in shown(present.disks).items():
            service.write(account, {name: present.read(PORTER, name)})
        service.set_label(provenance.ORIGINALS, present.disks.labels.get(provenance.ORIGINALS, "{}"))
        for user in users:
            _copy_account(owner, service, user.upper())
        for program in programs:
            _add_account(service, program.account)
            build(service, program)
        _add_account(service, OWN_ACCOUNT)
        _forget_passwords(system)
    finally:
        system.stop()
    site = only_files(disks)
    _forget_paths(site.labels)
    site.compact()
    return Edition(catalog.read(FileSystem(site)), site, lambda: present.disks, COMPUTER)


def _add_account(site: Service, user: str) -> None:
    if user not in site.accounts():
        site.add_user(user, user, accounts.COMMON_FILES)


def _copy_account(owner: Service, site: Service, user: str) -> None:
    account = owner.accounts().get(user)
    if not account or account.is_privileged or accounts.is_ours(user):
        raise AccountError(f"{user} is not a user's account. `ctss user list` shows those that are.")
    _add_account(site, user)
    files = {
        name: owner.read(user, name) for name, entry in owner.directory(user).items() if not entry.target
    }
    site.write(user, files, owner.host_names(user))


def _forget_passwords(system: Installation) -> None:
    """Those that were made up at installing are still the owner's. Each becomes its account's name."""
    with system.orders() as orders:
        known = system.accounts()
        renewed = {key: a if a.is_open_to_all else replace(a, password=a.name) for key, a in known.items()}
        system.write_accounts(orders, renewed)


def _forget_paths(labels: dict[str, str]) -> None:
    kit = json.loads(labels["kit"])
    labels["kit"] = json.dumps(kit | {"source": "a published site"})
    builds = json.loads(labels.get("builds", "{}"))
    for record in builds.values():
        if record["origin"] != provenance.KIT:
            record["origin"] = _ELSEWHERE
        if "program" in record:
            record["program"][1] = record["origin"]
    labels["builds"] = json.dumps(builds)


def ready_made(edition: Edition) -> dict[str, bytes]:
    """The templates and source maps that a visitor's browser would otherwise make, by their keys."""
    made: dict[str, bytes] = {}

    def read(key: str) -> bytes | None:
        if key.startswith("map") and (kept := COMPUTER.read_cache(key)):  # no two sites have the same disks
            made[key] = kept
        return made.get(key)

    edition = replace(edition, host=Host(COMPUTER.now, read, made.__setitem__))
    for version, tape in product(selection.versions(edition.catalog), selection.tapes(edition.catalog)):
        with suppress(ScriptError):  # the visitor will be told so too
            template_for(selection.select(edition, version, tape))
    for account, only_main in product(edition.catalog.programs, (True, False)):
        source_map(edition, account, only_main)
    return made
