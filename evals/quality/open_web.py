"""A stand-in for the web, on loopback: open textbooks and real manuals, behind a search.

    python -m evals.quality.open_web [--books FOLDER] [--port N]

The search answers as SearXNG does. Like a real one it ranks by words and knows nothing of meaning,
and it also mixes in pages that have nothing to do with the query.
"""

import argparse
import hashlib
import html
import mimetypes
import os
import random
import re
import shutil
import sqlite3
import subprocess
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import lxml.html
import orjson
import platformdirs
from markdown_it import MarkdownIt

BOOKS = Path("..", "shared", "data", "books")
RUST_BOOKS = ("book", "reference", "rust-by-example", "nomicon", "cargo")
DEBIAN_MANUALS = {
    "python": "python3.11/html",
    "git": "git-doc",
    "sqlite": "sqlite3",
    "postgresql": "postgresql-doc-15/html",
}
BEST_RESULTS, MOST_FROM_A_SITE = 7, 3
STRAY_PLACES = (0, 3, 6)  # where among the results the irrelevant pages go
FULL_PAGE = 2000  # words: as on the web, a stub ranks below a page of substance
INDEX_VERSION = 2

_UNINDEXED = re.compile(r"(print|toc|genindex.*|contents|.*_index|.*crossref|requirements)\.html")
_FRONT_MATTER = re.compile(r'\A---\ntitle: "(.*?)"\n.*?---\n', re.S)
_FORMULA = re.compile(r"<math\b.*?</math>", re.S)
_BREAK_IN_MID_SENTENCE = re.compile(r"\ufffc\n *\n(?: (?=[^ !])| *(?=[a-z,.;:)]))")

Response = tuple[int, str, bytes]  # the status, the type and the body
NOT_FOUND: Response = (404, "text/plain", b"Not found")


@dataclass(frozen=True)
class PageFolder:
    """A folder of web pages, served as it is."""

    folder: Path

    def pages(self) -> list[str]:
        paths = (path for path in self.folder.rglob("*.html") if not _UNINDEXED.match(path.name))
        names = (path.relative_to(self.folder).as_posix() for path in paths)
        return sorted(name for name in names if "-edition/" not in name)

    def get(self, name: str) -> Response:
        path = self.folder / (name or "index.html")
        if not path.is_file():
            return NOT_FOUND
        return 200, mimetypes.guess_type(path)[0] or "text/plain", path.read_bytes()


@dataclass(frozen=True)
class Textbook:
    """A book in kramdown, served as web pages that link to its table of contents."""

    folder: Path

    def pages(self) -> list[str]:
        return sorted(f"contents/{path.stem}.html" for path in self.folder.glob("contents/*.md"))

    def get(self, name: str) -> Response:
        book, summary = self._summary()
        if name in ("", "index.html"):
            page = _web_page(book, "", _as_html(summary.replace(".md)", ".html)")))
        elif name in self.pages():
            title, text = _titled((self.folder / name).with_suffix(".md"))
            page = _web_page(title, book, _as_html(text))
        else:
            return NOT_FOUND
        return 200, "text/html; charset=utf-8", page.encode()

    def _summary(self) -> tuple[str, str]:
        """The book's title and contents. One with no `SUMMARY.md` is listed in its files' order."""
        if (self.folder / "SUMMARY.md").is_file():
            return _titled(self.folder / "SUMMARY.md")
        paths = sorted(self.folder.glob("contents/*.md"))
        items = [f"1. [{_titled(path)[0]}](contents/{path.name})" for path in paths]
        return self.folder.name.title(), "\n".join(items)


def _titled(path: Path) -> tuple[str, str]:
    text = path.read_text(encoding="utf-8")
    front = _FRONT_MATTER.match(text)
    return (front[1], text[front.end() :]) if front else (path.stem, text)


def _as_html(kramdown: str) -> str:
    # Formulas are set aside, so that Markdown finds no emphasis in them.
    formulas = [re.sub(r"\\([|*_\[\]{}])", r"\1", found) for found in _FORMULA.findall(kramdown)]
    text = _FORMULA.sub("\ufffc", kramdown)
    text = _BREAK_IN_MID_SENTENCE.sub("\ufffc ", text)
    text = re.sub(r"\{:[^}\n]*\} ?(?=\[)|\{:[^}\n]*\}", "", text)  # kramdown's attributes
    text = re.sub(r'(?m)(markdown="1"[^>\n]*>|^</div>)$', r"\1\n", text)  # Markdown inside HTML
    in_order = iter(formulas)
    # The books have no listings. What is indented belongs to an item of a list.
    return re.sub(
        "\ufffc",
        lambda _: next(in_order, ""),
        MarkdownIt("js-default", {"html": True}).disable("code").render(text),
    )


def _web_page(title: str, book: str, body: str) -> str:
    window_title = f"{title} - {book}" if book else title
    menu = '<nav><a href="../index.html">Contents</a></nav>' if book else ""
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f"<title>{html.escape(window_title)}</title></head><body>{menu}"
        f"<main><h1>{html.escape(title)}</h1>{body}</main>"
        "<footer>OpenStax, under a Creative Commons licence.</footer></body></html>"
    )


def sites_at_hand(books: Path) -> dict[str, PageFolder | Textbook]:
    """The textbooks in that folder and the manuals that are installed, by their place in a URL."""
    folders = {name: Path("/usr/share/doc", path) for name, path in DEBIAN_MANUALS.items()}
    if shutil.which("rustc"):
        sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
        folders |= {
            f"rust-{name}": Path(sysroot, "share/doc/rust/html", name) for name in RUST_BOOKS
        }
    sites: dict[str, PageFolder | Textbook] = {
        name: PageFolder(folder) for name, folder in folders.items() if folder.is_dir()
    }
    return sites | {path.parent.name: Textbook(path.parent) for path in books.glob("*/contents")}


def _indexed(sites: dict[str, PageFolder | Textbook], cache: Path) -> Path:
    """The search index of these sites, which is built once."""
    pages = [(name, page) for name in sorted(sites) for page in sites[name].pages()]
    stamp = hashlib.sha256(repr((INDEX_VERSION, pages)).encode()).hexdigest()[:16]
    index = cache / f"open-web-{stamp}.sqlite"
    if index.exists():
        return index
    cache.mkdir(parents=True, exist_ok=True)
    draft = index.with_suffix(f".{os.getpid()}.tmp")
    with closing(sqlite3.connect(draft)) as database, database:
        database.execute(
            "create virtual table pages using fts5"
            " (site unindexed, path unindexed, standing unindexed, title, known_for, text,"
            " tokenize = porter)"
        )
        for name, page in pages:
            root = lxml.html.document_fromstring(sites[name].get(page)[2])
            title, text = root.findtext(".//title") or "", root.text_content()
            if not title.startswith("Redirect"):
                known_for = name.replace("sql", " sql ")  # so that "sql" finds SQLite's pages
                standing = min(len(text.split()) / FULL_PAGE, 1) ** 0.25
                row = (name, page, standing, title, known_for, text)
                database.execute("insert into pages values (?, ?, ?, ?, ?, ?)", row)
    return draft.replace(index)


@dataclass
class OpenWeb:
    sites: dict[str, PageFolder | Textbook]
    index: Path
    address: str = ""  # for `--search-url`; its host must be in `allow_hosts`
    queries: list[str] = field(default_factory=list)
    fetched: list[str] = field(default_factory=list)

    def respond(self, target: str) -> Response:
        url = urlsplit(target)
        if url.path == "/search":
            query = parse_qs(url.query).get("q", [""])[0]
            self.queries.append(query)
            return 200, "application/json", orjson.dumps({"results": self.search(query)})
        self.fetched.append(url.path)
        site, _, name = unquote(url.path).lstrip("/").partition("/")
        if site not in self.sites or ".." in name or name.startswith("/"):
            return NOT_FOUND
        return self.sites[site].get(name)

    def search(self, query: str) -> list[dict[str, str]]:
        any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        with closing(sqlite3.connect(self.index)) as database:
            matches = database.execute(
                "select site, path, title from pages where pages match ?"
                " order by standing * bm25(pages, 0, 0, 0, 20, 20, 1) limit 100",
                (any_word,),
            ).fetchall()
            everything = database.execute("select site, path, title from pages").fetchall()
        results: list[tuple[str, str, str]] = []
        taken: Counter[str] = Counter()
        for row in matches:
            taken[row[0]] += 1
            if taken[row[0]] <= MOST_FROM_A_SITE and len(results) < BEST_RESULTS:
                results.append(row)
        strays = random.Random(query).choices(everything, k=len(STRAY_PLACES))
        for place, stray in zip(STRAY_PLACES, strays, strict=True):
            results.insert(place, stray)
        return [
            {"url": f"{self.address}/{site}/{path}", "title": title}
            for site, path, title in results
        ]


@contextmanager
def serving(books: Path = BOOKS, port: int = 0, cache: Path | None = None) -> Iterator[OpenWeb]:
    if not books.is_dir():
        raise FileNotFoundError(f"{books} is not a folder of textbooks.")
    sites = sites_at_hand(books)
    cache = cache or platformdirs.user_cache_path("tutor-evals", appauthor=False)
    web = OpenWeb(sites, _indexed(sites, cache))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, kind, body = web.respond(self.path)
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """The eval's output is its table."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        web.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield web
        finally:
            server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve textbooks and manuals behind a search.")
    parser.add_argument("--books", type=Path, default=BOOKS)
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    with serving(options.books, options.port) as web, suppress(KeyboardInterrupt):
        print(f"export TUTOR_SEARCH_URL={web.address} TUTOR_ALLOW_HOSTS=127.0.0.1", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
