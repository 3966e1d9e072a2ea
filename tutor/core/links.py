"""Web addresses, and the second of a recording that one points to."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit


def clock(second: int, *, hours: bool = False) -> str:
    h, m, s = second // 3600, second // 60 % 60, second % 60
    return f"{h:02}:{m:02}:{s:02}" if hours else f"{h}:{m:02}:{s:02}" if h else f"{m}:{s:02}"


def seconds(stamp: str) -> int:
    return sum(int(part) * 60**n for n, part in enumerate(reversed(stamp.split(":"))))


def second_in(url: str) -> int | None:
    found = re.search(r"[?&#]t=(?:(\d{1,3})h)?(?:(\d{1,5})m)?(?:(\d{1,7})s?)?(?![\w:])", url)
    if not found or not any(found.groups()):
        return None
    return seconds(":".join(part or "0" for part in found.groups()))


def deep_link(url: str, second: int) -> str:
    """Video sites read a `t` in the query; players of a plain file, a media fragment."""
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != "t"]
    is_file = re.search(r"\.(mp[34]|m4[av]|og[agv]|opus|wav|webm|mov|mkv|flac)$", parts.path, re.I)
    if is_file:
        return parts._replace(fragment=f"t={second}").geturl()
    if parts.netloc.endswith("vimeo.com"):
        return parts._replace(fragment=f"t={second}s").geturl()
    unit = "" if parts.netloc.endswith("bilibili.com") else "s"
    return parts._replace(query=urlencode([*query, ("t", f"{second}{unit}")]), fragment="").geturl()


def is_web_address(text: str) -> bool:
    try:
        return text.startswith(("http://", "https://")) and bool(urlsplit(text).hostname)
    except ValueError:
        return False
