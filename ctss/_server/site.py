"""One `ctss serve`: what it offers, and to whom."""

from dataclasses import dataclass, field

from .._home.conversation import Conversations
from .._home.service import Service
from .addresses import Network, PublicUrl
from .jobs import Jobs
from .limits import Limits
from .transcripts import Transcripts


@dataclass
class Site:
    #: None if there is no CTSS, and only the stand-alone ELIZA.
    service: Service | None
    conversations: Conversations
    limits: Limits = field(default_factory=Limits)
    transcripts: Transcripts | None = None
    public_urls: tuple[PublicUrl, ...] = ()
    proxies: tuple[Network, ...] = ()
    is_kiosk: bool = False
    is_eliza_only: bool = False
    has_workshop: bool = True
    jobs: Jobs = field(default_factory=Jobs)

    @property
    def has_plain_lines(self) -> bool:
        """Whether a page may take a line to the shared CTSS."""
        return self.service is not None and not (self.is_kiosk or self.is_eliza_only)
