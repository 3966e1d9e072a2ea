"""Citations as short marks in a text, with their places listed at its end."""

from collections.abc import Sequence

from tutor.core.passage import Passage


class Footnotes:
    def __init__(self) -> None:
        self._places: dict[str, Passage] = {}  # the first passage cited from each

    def mark(self, passages: Sequence[Passage]) -> str:
        """Such as `[1]`, or `[1, 2]` where the passages lie in two places."""
        for passage in passages:
            self._places.setdefault(passage.citation, passage)
        order = list(self._places)
        numbers = sorted({order.index(passage.citation) + 1 for passage in passages})
        return f"[{', '.join(map(str, numbers))}]"

    def listing(self) -> str:
        return "\n".join(f"- [{n}] {citation}" for n, citation in enumerate(self._places, 1))
