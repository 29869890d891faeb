"""A private CTSS with today's date."""

from datetime import datetime

from emu7094 import Disks

from .._supervisor import private


def log_in(disks: Disks) -> private.PrivateCtss:
    return private.log_in(disks, datetime.now())
