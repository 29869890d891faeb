"""`ctss user`"""

import click

from .._disk import accounts
from .._disk.accounts import is_ours
from .._home.ownership import connect
from .._home.roster import members
from .._notices import warn


@click.group()
def user() -> None:
    """Add, list and remove accounts."""


@user.command()
@click.argument("name")
@click.argument("given", metavar="[PASSWORD]", required=False)
@click.option("--password", help="One to six letters or digits. By default, one is made up.")
@click.option(
    "--common-files", is_flag=True, help="Let it change the common files: CTSS's libraries and commands."
)
@click.option(
    "--delete-files", is_flag=True, help="First delete any files of a removed account of this name."
)
def add(name: str, given: str | None, password: str | None, common_files: bool, delete_files: bool) -> None:
    """Make an account. It can log in at once."""
    chosen = password if password is not None else given
    with connect() as service:
        privileges = accounts.COMMON_FILES if common_files else accounts.NONE
        accounts.checked_name(name)
        accounts.checked_password(secret := accounts.easy_password() if chosen is None else chosen)
        if delete_files and name.upper() in service.left_behind().keys() - service.accounts().keys():
            service.remove_user(name, True)
        inherited = service.add_user(name, secret, privileges)
    click.echo(f"Added {name.upper()}." + (f" Its password is {secret.lower()}." if chosen is None else ""))
    if inherited:
        warn(
            f"It has the files ({inherited}) of a removed account of that name. To start with none: "
            f"ctss user remove {name.lower()} --delete-files, and add it again."
        )


@user.command("list")
@click.option("--passwords", is_flag=True, help="Show the passwords too.")
@click.option("--all", "everyone", is_flag=True, help="Show the visitors' and the host's own accounts too.")
def list_(passwords: bool, everyone: bool) -> None:
    """List the accounts: name, problem and programmer number."""
    with connect() as service:
        known, present, left = service.accounts(), service.logged_in(), service.left_behind()
    for account in known.values():
        if everyone or not is_ours(account.name):
            notes = [f"password {account.password:6}"] * passwords
            notes += ["privileged"] * account.is_privileged + ["logged in"] * (account.name in present)
            click.echo(f"{account.name:6}  {account.problem} {account.number:5}  {'  '.join(notes)}".rstrip())
    for name, count in sorted(left.items()):
        warn(f"The files ({count}) of the removed account {name.lower()} are kept.")


@user.command()
@click.argument("name")
@click.argument("password")
def password(name: str, password: str) -> None:
    """Change an account's password."""
    with connect() as service:
        service.set_password(name, password)
    click.echo(f"Changed the password of {name.upper()}.")


@user.command()
@click.argument("name")
@click.option("--delete-files", is_flag=True, help="Delete its files too.")
def remove(name: str, delete_files: bool) -> None:
    """Remove an account. Its files are kept until you remove it with --delete-files, now or later."""
    with connect() as service:
        kept = service.remove_user(name, delete_files)
        members.forget(service, name)
    click.echo(f"Removed {name.upper()}.")
    if kept and not delete_files:
        click.echo(
            f"Its files ({kept}) are kept, and adding it again finds them. "
            f"To delete them: ctss user remove {name.lower()} --delete-files"
        )
    elif kept:
        click.echo(f"Its files ({kept}) are kept, because another account shares its directory.")
