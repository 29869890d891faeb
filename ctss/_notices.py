"""Progress and warnings. The command line shows them; a program finds them in the `ctss` logger."""

import logging

_LOG = logging.getLogger("ctss")
progress = _LOG.info
warn = _LOG.warning
