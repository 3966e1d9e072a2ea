import json
import re

import pytest

from tests.decks import card, deck, quiz, shelve
from tutor.core.exercise import Exercise
from tutor.core.formats.decks import TYPES, Deck, Flashcard
from tutor.store import decks

LAW = "xingfa minfa xingsusong minsusong xingzhengfa shangjingzhi sanguofa lilunfa"
BUNDLED = {"en": "vocab grammar phrases", "ja": "vocab grammar culture", "faka": LAW}


def test_the_bundled_decks_are_whole_and_labelled():
    catalogue = decks.load([decks.files_in(decks.BUNDLED)])
    ids = {f"{course}-{name}" for course, names in BUNDLED.items() for name in names.split()}
    assert not catalogue.problems and set(catalogue.decks) == ids
    for one in catalogue.decks.values():
        written = decks.read(catalogue.paths[one.id])
        exercises = [c.exercise for c in one.cards]
        assert one.id.startswith(f"{one.course}-") and written["author"] == "model-written"
        assert len(one.cards) >= 25 and {c.type for c in one.cards} == set(TYPES), one.id
        assert all(len(set(e.options)) == len(e.options) for e in exercises), one.id
        if one.course == "faka":
            assert re.fullmatch(r"\d{4}-\d\d-\d\d", written["date"]) and "权威" in one.description
            assert all(re.search("[\u4e00-\u9fff]", e.text) for e in exercises), one.id
        if one.course == "faka" and one.id != "faka-lilunfa":  # theory and history have no statute
            assert [
                c.id for c in one.cards if "《" not in json.dumps(c.written, ensure_ascii=False)
            ] == []


@pytest.mark.shared
def test_the_other_tools_decks_are_read(shared):
    catalogue = decks.load([decks.files_in(decks.BUNDLED), decks.files_in(shared / "decks")])
    assert not catalogue.problems and shared in catalogue.paths["en-grammar"].parents


@pytest.mark.parametrize(
    ("bad", "marker", "cause"),
    [
        (quiz("b", answer=2), '"answer": 2', "index, 0 to 1"),
        (quiz("b", answer=True), '"answer": true', "index, 0 to 1"),
        (quiz("b", choices=["x"]), '"choices"', "2 to 6"),
        (card("b", type=["quiz"]), '"type": [', "one of vocab"),
        (card("b", explanation=" "), '"explanation": " "', "not blank"),
        (card("b", tags="x"), '"tags"', "list of texts"),
        (card("b") | {"id": "a", "hint": None}, '"id": "a"', "card 1 has that id"),
        (7, "   7", "should be an object"),
    ],
)
def test_a_fault_is_reported_on_its_line(tmp_path, bad, marker, cause):
    (path,) = shelve(tmp_path, deck("x-one", card("a", prompt='Is "}" odd?'), bad))
    text = path.read_text().replace("  7", "   7")
    path.write_text(text)
    line = text[: text.rindex(marker)].count("\n") + 1
    (problem,) = decks.load([[path]]).problems[path]
    assert problem.startswith(f"{path}:{line}: card 2") and cause in problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n"id": "x",\n}', r":[23]: not valid JSON"),
        (b"[]", ":1: a deck is an object"),
        (b'\n{"id": "caf\xe9"}', ":2: not UTF-8"),
        (json.dumps(deck("due-x", "z")).encode(), "reserved"),
    ],
)
def test_a_bad_file_is_skipped_and_hides_no_other(tmp_path, data, cause):
    shelve(tmp_path / "deep" / "down", deck("x-good", "a"))
    (tmp_path / "bad.json").write_bytes(data)
    catalogue = decks.load([decks.files_in(tmp_path)])
    assert list(catalogue.decks) == ["x-good"] and re.search(cause, catalogue.skipped[0])


def test_a_deck_saved_on_windows_reads_the_same(tmp_path):
    (path,) = shelve(tmp_path, deck("x-one", "a", quiz("b")))
    clean = decks.load([[path]]).decks
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert decks.load([[path]]).decks == clean != {}


def test_only_a_later_shelf_may_reuse_an_id(tmp_path):
    bundled = shelve(tmp_path / "a", deck("x-one", "a"), deck("x-two", "b"))
    own = shelve(tmp_path / "b", deck("x-one", "a", "c"), deck("x-three", "b"))
    twin = shelve(tmp_path / "c", deck("x-one", "d"))
    catalogue = decks.load([bundled, own + twin])
    assert {key: len(one.cards) for key, one in catalogue.decks.items()} == {"x-one": 2, "x-two": 1}
    assert "`x-two` has the id `b`" in catalogue.problems[own[1]][0]
    assert "has the deck id `x-one`" in catalogue.problems[twin[0]][0]


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    paths = shelve(tmp_path / "own", deck("x-one", "a"))
    (tmp_path / "own" / "again").symlink_to(tmp_path / "own")
    assert decks.files_in(tmp_path / "own") == paths


def test_every_fault_of_a_card_is_listed(tmp_path):
    (path,) = shelve(tmp_path, deck("x-one", {"id": "a", "type": "tip", "hint": 1, "answer": 4}))
    causes = [
        problem.partition("card 1 (a): ")[2] for problem in decks.load([[path]]).problems[path]
    ]
    assert sorted(causes) == [
        "`answer` should be text in quotes, and not blank",
        "`explanation` is missing",
        "`hint` should be text in quotes",
        "`prompt` is missing",
    ]


def test_a_card_keeps_its_repeated_choices_and_another_tools_fields():
    written = quiz("a", choices=["is", "are", "is"], answer=2, level="B1")
    (read,) = Deck.from_json(deck("x-one", written)).cards
    assert read.as_json() == written | {"course": "x", "deck": "x-one"}
    assert [read.is_right(choice) for choice in range(3)] == [True, False, True]


def test_a_card_that_only_displays_has_the_whole_key_on_its_back():
    exercise = Exercise("Why?", ("It holds", "It is quick"), explanation="So.")
    shown = Flashcard.shown("a", "due", "due-knots", "Knots", exercise)
    sides = {"prompt": "Why?", "answer": "It holds. It is quick."}
    assert shown.as_json() == card("a", **sides, course="due", deck="due-knots")
