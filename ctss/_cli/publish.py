"""`ctss publish`"""

from pathlib import Path

import click

from .._browser.publishing import folder as site_folder
from .._browser.publishing import notices, pyodide, site
from .._browser.publishing.system import edition_for_site
from .._eliza import bare
from .._errors import ScriptError
from .._home.ownership import connect
from .._home.storage import Storage
from .._notices import progress
from .._paths import for_shell, user_path
from .._programs.folder import ProgramFolder, find_folders, in_build_order
from .._scripts.script import read_script
from ._options import UserPath, speed_option


@click.command()
@click.argument("folder", type=UserPath(file_okay=False))
@click.option(
    "--script", "scripts", metavar="FILE", multiple=True, type=UserPath(), help="Add a script to the menus."
)
@click.option(
    "--program",
    "programs",
    metavar="SOURCE",
    multiple=True,
    type=UserPath(),
    help="Build a source, or a folder of them, on the site's CTSS.",
)
@click.option(
    "--account",
    "users",
    metavar="NAME",
    multiple=True,
    help="Publish all the files of that account, such as a program that was built there.",
)
@click.option("--view", type=click.Choice(site.views()), help="The view that opens first.")
@click.option("--kiosk", is_flag=True, help="Make a page that is only the typewriter, for an exhibit.")
@speed_option
@click.option(
    "--pyodide",
    "package",
    metavar="FOLDER",
    type=UserPath(file_okay=False),
    help=f"npm's package of Pyodide {pyodide.VERSION}, unpacked, for use with no network.",
)
@click.option("--kit", metavar="KIT", help="Where the installed kit is, if it has moved: for its licences.")
def publish(
    folder: Path,
    scripts: tuple[Path, ...],
    programs: tuple[Path, ...],
    users: tuple[str, ...],
    view: str | None,
    kiosk: bool,
    speed: str,
    package: Path | None,
    kit: str | None,
) -> None:
    """Write the page to FOLDER as static files. Each visitor's browser runs its own 7094.

    The site has CTSS as it was installed, and the ELIZAs that visitors get. It has no user's files, name or
    password. With no CTSS it has the stand-alone ELIZA.
    """
    if kiosk and (view or scripts or programs or users):
        raise click.UsageError("A kiosk has only the typewriter, and no menus or login. Leave --kiosk out.")
    target, storage = user_path(folder), Storage()
    site_folder.published_in(target)
    settings = site.Settings(kiosk, speed == "authentic", view or "", _texts(scripts))
    sources = in_build_order(p for path in programs for p in find_folders(path) or [ProgramFolder.read(path)])
    python, edition, licences = pyodide.read(package), None, {}
    if storage.is_installed or programs or users:
        with connect() as service:
            licences = notices.of_kit(service.labels(), kit)
            progress("Making the site's own copy of CTSS")
            edition = edition_for_site(service, sources, users)
    else:
        progress(bare.NOTICE)
    files = site.files(python, edition, licences, settings)
    site_folder.write(target, files)
    megabytes = sum(map(len, files.values())) / 1e6
    click.echo(f"Wrote the site to {folder}: {len(files)} files, {megabytes:.1f} MB.")
    progress(f"To try it: python -m http.server --bind 127.0.0.1 --directory {for_shell(folder)}")


def _texts(paths: tuple[Path, ...]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for script in map(read_script, paths):
        if texts.setdefault(script.name, script.source) != script.source:
            raise ScriptError(f"Two of the scripts are named {script.name}. Rename one.")
    return texts
