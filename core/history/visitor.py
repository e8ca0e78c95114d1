"""Who is asking. On a shared dashboard that decides what may be read and changed."""

from dataclasses import dataclass
from ipaddress import ip_address

from core.errors import InputError


@dataclass(frozen=True, slots=True)
class Visitor:
    """`id` owns the runs that this visitor submits. One who is not `trusted` is a guest, and can only query."""

    id: str
    trusted: bool

    def must_be_trusted(self, action: str) -> None:
        if not self.trusted:
            raise InputError(f"Visitors to a shared dashboard can't {action}.")


OWNER = Visitor("", trusted=True)
# A request with one of these came through a proxy, and so from anywhere.
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def is_loopback(host: str | None) -> bool:
    """Whether only this machine can reach the address. No address means every interface."""
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
