"""The web as the tutor uses it: a searcher, a guard, and a day's cache of pages."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import msgspec

from tutor.core.errors import GoneError, WebError
from tutor.sources.skim import Skim, skim_download
from tutor.sources.threads import abandonable
from tutor.sources.web import fetch
from tutor.sources.web.fetch import Download
from tutor.sources.web.guard import Guard
from tutor.sources.web.search import Searcher

SECONDS = 12  # for a search and its pages together, in the middle of a sitting
PAGES = 5
LATE = "the web did not answer in time"


@dataclass
class Catch:
    """What one search, and the addresses asked for with it, came to."""

    pages: dict[str, Skim] = field(default_factory=dict)  # by the address asked for
    gone: set[str] = field(default_factory=set)
    failures: list[str] = field(default_factory=list)
    late: bool = False


@dataclass(frozen=True)
class Web:
    searcher: Searcher
    guard: Guard
    cache: Path
    today: date
    seconds: float = SECONDS
    contact: str = ""

    async def download(self, address: str, *, to_study: bool = False) -> Download:
        """The page as it is now."""
        return await fetch.download(
            address,
            self.guard,
            to_study=to_study,
            contact=self.contact,
            limit=fetch.MAX_LESSON_BYTES,
        )

    async def todays(self, address: str, *, to_study: bool = False) -> Download:
        """The page as it was earlier today or, failing that, as it is now."""
        if page := self.cached(address):
            return page
        page = await self.download(address, to_study=to_study)
        with suppress(OSError):  # only a cache
            self._forget_other_days()
            self._path(address).write_bytes(msgspec.msgpack.encode(page))
        return page

    def cached(self, address: str) -> Download | None:
        try:
            return msgspec.msgpack.decode(self._path(address).read_bytes(), type=Download)
        except (OSError, msgspec.DecodeError):
            return None

    def forget(self, address: str) -> None:
        with suppress(OSError):
            self._path(address).unlink()

    def _path(self, address: str) -> Path:
        name = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:24]
        return self.cache / f"{self.today}-{name}.page"

    def _forget_other_days(self) -> None:
        self.cache.mkdir(parents=True, exist_ok=True)
        for old in self.cache.glob("????-??-??-*"):
            if not old.name.startswith(str(self.today)):
                old.unlink()

    async def catch(self, query: str = "", addresses: Sequence[str] = ()) -> Catch:
        """The pages at these addresses and, given a query, those that one search finds."""
        catch = Catch()
        order = list(dict.fromkeys(addresses))
        arrived: dict[str, Skim] = {}

        async def get(address: str) -> None:
            try:
                page = await self.todays(address)
                arrived[address] = await abandonable(lambda: skim_download(page))
            except WebError as error:
                catch.failures.append(str(error))
                if isinstance(error, GoneError):
                    catch.gone.add(address)

        async def search() -> None:
            try:
                found = await self.searcher.search(query) if query else []
            except WebError as error:
                catch.failures.append(str(error))
                return
            new = [address for address in dict.fromkeys(found) if address not in order][:PAGES]
            order.extend(new)
            await asyncio.gather(*map(get, new))

        try:
            await asyncio.wait_for(asyncio.gather(*map(get, order), search()), self.seconds)
        except TimeoutError:
            catch.failures.append(LATE)
            catch.late = True
        catch.pages = {address: arrived[address] for address in order if address in arrived}
        return catch
