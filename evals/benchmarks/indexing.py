"""The cost of indexing it, repeated to 1,000 pages.

Run as `python -m evals.benchmarks.indexing BOOK.pdf`.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pypdfium2

from evals import figures
from tutor.sources import indexing
from tutor.sources.index import Index

PAGES = 1000


def _repeat(source: Path, book: Path) -> None:
    whole, part = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(source)
    while len(whole) < PAGES:
        whole.import_pages(part, list(range(min(len(part), PAGES - len(whole)))))
    whole.save(book)


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        book, index = Path(folder, "book.pdf"), Path(folder, "index")
        maker = multiprocessing.Process(target=_repeat, args=(source, book))
        maker.start()
        maker.join()
        steps: dict[str, Callable[[], object]] = {
            "the first reading": lambda: indexing.refresh(book, index),
            "a later opening": lambda: indexing.refresh(book, index),
            "a search": lambda: Index(index).search("why is the order of the files optimal", 5),
        }
        rows = []
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            rows.append([name, f"{time.perf_counter() - start:.3f}"])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, else kilobytes
        print(figures.table([f"{PAGES:,} pages", "seconds"], rows))
        print(f"\nPeak memory: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
