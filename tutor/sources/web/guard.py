"""Which addresses a page may be fetched from. A search result must not reach the user's network."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

import httpx

from tutor.core.errors import WebError
from tutor.sources.threads import abandonable

Resolver = Callable[[str], Sequence[str]]
Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_WRAPS_IPV4 = tuple(map(ipaddress.ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0])]  # IPv4 first


def _public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _WRAPS_IPV4):
            return _public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
        if address.is_site_local or (address.sixtofour and not _public(address.sixtofour)):
            return False
    return address.is_global and not address.is_multicast


class Guard:
    def __init__(self, allowed: Sequence[str] = (), resolve: Resolver = system_resolver) -> None:
        self._allowed, self._resolve = {entry.casefold() for entry in allowed}, resolve

    async def address_of(self, url: httpx.URL) -> str:
        """The address to connect to. Using it, not the name, leaves no room for a second lookup."""
        if url.scheme not in ("http", "https") or not url.host or url.userinfo:
            raise WebError("only plain http and https addresses are fetched")
        try:
            found = await abandonable(lambda: self._resolve(url.raw_host.decode()))
            addresses = [ipaddress.ip_address(address) for address in found]
        except (OSError, ValueError) as error:
            raise WebError(f"{url.host} was not found") from error
        if not addresses or not all(_public(a) or self._allows(url, a) for a in addresses):
            raise WebError(f"{url.host} is a private address, and not in TUTOR_ALLOW_HOSTS")
        return str(addresses[0])

    def _allows(self, url: httpx.URL, address: Address) -> bool:
        port = url.port or (443 if url.scheme == "https" else 80)
        if self._allowed & {url.host, f"{url.host}:{port}", f"[{url.host}]:{port}"}:
            return True
        for entry in self._allowed:
            with suppress(ValueError):  # a name, and no range
                if address in ipaddress.ip_network(entry.strip("[]"), strict=False):
                    return True
        return False
