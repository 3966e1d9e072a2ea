"""The proxy that the environment, or the system's own settings, name for an address."""

import ipaddress
import urllib.request

import httpx


def proxy_for(url: httpx.URL) -> str | None:
    """None for this machine's own addresses, which a proxy elsewhere could never reach."""
    if _is_loopback(url.host) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    return proxy


def no_proxy(url: httpx.URL) -> None:
    """Connect directly, whatever the environment says."""


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
