"""The addresses that a site goes by, and those that its visitors come from."""

import ipaddress
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urlsplit

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PublicUrl:
    name: str
    #: As a browser sends it.
    origin: str
    #: The path before the page's own: empty, or such as /eliza.
    prefix: str

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises ValueError, which says what is wrong."""
        parts = urlsplit(url.strip())
        if parts.scheme not in _USUAL_PORTS or not parts.hostname:
            raise ValueError("it must begin with http:// or https://, and a name")
        if (
            parts.username
            or parts.query
            or parts.fragment
            or re.search(r"[{}\s]|//", parts.path + parts.netloc)
        ):
            raise ValueError("it may have only a name, a port and a plain path")
        name = parts.hostname.encode("idna").decode()
        port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
        origin = f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{port}"
        return cls(name, origin, unquote(parts.path).rstrip("/"))


def parse_address(text: str | None) -> Address | None:
    """Some proxies add a port."""
    bare = re.sub(
        r"^\[(.*)\](:\d+)?$|^([\d.]+):\d+$", lambda found: found[1] or found[3], (text or "").strip()
    )
    try:
        address = ipaddress.ip_address(bare.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_among(address: Address | None, networks: Iterable[Network]) -> bool:
    return address is not None and any(address in network for network in networks)


def visitor_address(peer: str | None, forwarded: Iterable[str], proxies: Sequence[Network]) -> Address | None:
    """Each proxy adds the address that it heard from, and only a proxy that was named is believed."""
    address, claims = parse_address(peer), ",".join(forwarded).split(",")
    while claims and is_among(address, proxies) and (claimed := parse_address(claims.pop())):
        address = claimed
    return address
