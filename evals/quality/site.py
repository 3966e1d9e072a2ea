"""Documentation of invented tools, and a search engine over it, served on loopback."""

import html
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import orjson


def as_html(title: str, text: str, day: str = "") -> str:
    dated = f'<meta property="article:published_time" content="{day}">' if day else ""
    heading, body = html.escape(title), html.escape(text)
    return (
        f'<html><head><meta charset="utf-8"><title>{heading}</title>{dated}</head><body>'
        f"<nav><a href='/'>Home</a></nav><article><h1>{heading}</h1><p>{body}</p></article>"
        "</body></html>"
    )


@dataclass
class Site:
    """A search finds the pages under the query's first word, the last added first."""

    pages: dict[str, str] = field(default_factory=dict)  # by path
    address: str = ""
    queries: list[str] = field(default_factory=list)

    def respond(self, target: str) -> tuple[int, str, bytes]:
        url = urlsplit(target)
        if url.path == "/search":
            self.queries.append(query := parse_qs(url.query)["q"][0])
            paths = (p for p in reversed(self.pages) if query.split()[0].casefold() in p)
            results = [{"url": self.address + path} for path in paths]
            return 200, "application/json", orjson.dumps({"results": results})
        page = self.pages.get(url.path, "")
        return 200 if page else 404, "text/html", page.encode()


@contextmanager
def serving(site: Site) -> Iterator[Site]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, kind, body = site.respond(self.path)
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """The eval's output is its table."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
