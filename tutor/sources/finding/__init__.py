"""Finding the pages that a topic can be taught from.

`Finder` asks each of its places in turn, and stops when the topic is covered. A place offers works:
books or sites, cut down to their pages on the topic. `relevance` says whether a page is on the
topic, and `browsing` follows a table of contents to such pages. No model is asked anything.
"""

from tutor.sources.finding.finder import Finder, Found
from tutor.sources.finding.folders import on_topic

__all__ = ["Finder", "Found", "on_topic"]
