from rich.console import Console

from tutor.cli.faces.screen import markdown
from tutor.core.passage import Passage
from tutor.web.markup import html

CITED = "See [Knots › Ropes](file:///doc/on%20knots.html#ropes)."
SHOWN = "See Knots › Ropes, in on knots.html."


def test_the_page_shows_the_files_name_and_no_link():
    assert html(CITED).strip() == f"<p>{SHOWN}</p>"
    assert "<b>" not in html("[x](file:///%3Cb%3E)")
    assert "<a" not in html("<file:///doc/knots.html>")


def test_so_does_the_terminal():
    console = Console(width=80)
    with console.capture() as shown:
        console.print(markdown(CITED))
    assert shown.get().strip() == SHOWN


def test_a_heading_that_is_the_pages_title_is_not_said_twice():
    assert Passage("Text.", file="What is a knot?", trail=("What Is a Knot?",)).place == (
        "What is a knot?"
    )
