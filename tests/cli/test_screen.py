from rich.console import Console

from tutor.cli.faces.screen import Screen
from tutor.core.events import Graded
from tutor.core.grading import Criterion, Grade


def test_a_long_criterion_wraps_between_words_and_stays_text():
    console = Console(width=24, record=True)
    grade = Grade((Criterion("You must follow the [red] pointer", True), Criterion("Why", False)))
    Screen(console).tell(Graded.citing("id", grade, []))
    lines = [line.rstrip() for line in console.export_text().strip().splitlines()]
    assert lines == ["Partial", "  ✓ You must follow the", "    [red] pointer", "  ✗ Why"]
