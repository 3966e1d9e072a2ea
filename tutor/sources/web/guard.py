"""Which addresses a page may be fetched from. A search result must not reach the user's network.

Directly, the promise is whole: the name is looked up once, and the connection goes to the very
address that was checked. A proxy looks the name up again by itself, so behind one the guard can
only refuse what is private as seen from here, and names that no public site can have.
"""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import httpx

from tutor.core.errors import WebError
from tutor.sources.threads import abandonable
from tutor.sources.web.proxies import no_proxy

Resolver = Callable[[str], Sequence[str]]
Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_WRAPS_IPV4 = tuple(map(ipaddress.ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))
# Some VPNs answer every look-up with a stand-in from this range, and route it themselves.
_VPN_STAND_INS = ipaddress.ip_network("198.18.0.0/15")
_PRIVATE_DOMAINS = {"localhost", "local", "localdomain", "internal", "lan", "home", "corp", "arpa"}


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0])]  # IPv4 first


@dataclass(frozen=True)
class Clearance:
    """How a page may be reached: at one checked address, or by name through a proxy."""

    url: httpx.URL
    proxy: str | None = None


@dataclass(frozen=True)
class Guard:
    allowed: Sequence[str] = ()  # names, `name:port`, addresses and ranges that may be private
    resolve: Resolver = system_resolver
    proxy_for: Callable[[httpx.URL], str | None] = no_proxy

    def allowing(self, host: str) -> "Guard":
        return replace(self, allowed=(*self.allowed, host))

    async def clear(self, url: httpx.URL) -> Clearance:
        """The way to this address. Raises `WebError` if it may not be fetched."""
        if url.scheme not in ("http", "https") or not url.host or url.userinfo:
            raise WebError("only plain http and https addresses are fetched")
        addresses = await self._addresses(url)
        proxy = await abandonable(lambda: self.proxy_for(url))
        if proxy and _is_public_name(url.host):
            # The proxy is given the name, so a stand-in for it is never connected to.
            addresses = [address for address in addresses if address not in _VPN_STAND_INS]
        elif not addresses and not (proxy and self._allows_name(url)):
            raise WebError(f"{url.host} was not found")
        for address in addresses:
            self._check(url, address)
        if proxy and not any(address.is_loopback for address in addresses):
            return Clearance(url, proxy)
        return Clearance(url.copy_with(host=str(addresses[0])))

    async def _addresses(self, url: httpx.URL) -> list[Address]:
        """None at all where the look-up fails, as it does on networks that only a proxy leaves."""
        try:
            found = await abandonable(lambda: self.resolve(url.raw_host.decode()))
            return [ipaddress.ip_address(address) for address in found]
        except (OSError, ValueError):
            return []

    def _check(self, url: httpx.URL, address: Address) -> None:
        if _is_public(address) or self._allows_name(url) or self._allows_address(address):
            return
        if address in _VPN_STAND_INS:
            raise WebError(
                f"{url.host} has a private address in {_VPN_STAND_INS}, as some VPNs give every "
                f"site; if you use one, set TUTOR_ALLOW_HOSTS={_VPN_STAND_INS}"
            )
        raise WebError(f"{url.host} is a private address, and not in TUTOR_ALLOW_HOSTS")

    def _allows_name(self, url: httpx.URL) -> bool:
        port = url.port or (443 if url.scheme == "https" else 80)
        spellings = {url.host, f"{url.host}:{port}", f"[{url.host}]:{port}"}
        return any(entry.casefold() in spellings for entry in self.allowed)

    def _allows_address(self, address: Address) -> bool:
        for entry in self.allowed:
            with suppress(ValueError):  # the entry is a name, and no range
                if address in ipaddress.ip_network(entry.strip("[]"), strict=False):
                    return True
        return False


def _is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _WRAPS_IPV4):
            return _is_public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
        if address.is_site_local or (address.sixtofour and not _is_public(address.sixtofour)):
            return False
    return address.is_global and not address.is_multicast


def _is_public_name(host: str) -> bool:
    """Whether it ends in a public top-level domain, as no spelling of an IP address does."""
    name, _, domain = host.rstrip(".").rpartition(".")
    return bool(name) and domain.isalpha() and domain not in _PRIVATE_DOMAINS
