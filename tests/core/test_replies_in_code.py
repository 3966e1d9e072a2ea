import pytest

from tutor.core.reply import Command, read


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("program", "regrade(answer)"),
        ("program", "# I was right\nx = 1"),
        ("program", "print (sure)"),
        ("program", "sure: int = 1"),
        ("program", "SELECT name, sure"),
        ("program", "idk()"),
        ("program", "what()?"),
        ("program", "/* skip */ int x;"),
        ("predict", "Done. Sure"),
        ("predict", "regrade"),
        ("expression", "x - half"),
        ("wording", "I was right"),
    ],
)
def test_it_is_taken_whole_as_an_answer(kind, typed):
    reply = read(typed, "answer", "another", kind)
    assert (reply.answer, reply.confidence, reply.command) == (typed, None, None)
    assert not reply.is_question
    assert not reply.gives_up


@pytest.mark.parametrize(
    "output", ["/help", "/tmp", "I don't know", "skip the quiz", "I am (sure)"]
)
def test_a_program_may_print_anything(output):
    reply = read(output, "answer", output, "predict")
    assert (reply.answer, reply.command, reply.unknown_command) == (output, None, False)
    assert not reply.gives_up


@pytest.mark.parametrize(
    ("kind", "typed", "answer"),
    [
        ("number", "3/8 (sure)", "3/8"),
        ("program", "    x = 1\n(sure)", "    x = 1"),
        ("program", "SELECT 1; (sure)", "SELECT 1;"),
    ],
)
def test_a_tag_in_brackets_is_one(kind, typed, answer):
    reply = read(typed, "answer", "", kind)
    assert (reply.answer, reply.confidence) == (answer, "sure")


def test_a_sentence_is_still_heard():
    assert read("That's what I said!", "answer", "5", "predict").command is Command.DISPUTE
    assert read("skip the quiz", "answer", "el gato", "wording").command is Command.SKIP_CHECK
    assert read("what is a slice?", "answer", "", "program").is_question
    assert read("I don't know", "answer", "x", "program").gives_up
    assert read("/run\n    x = 1\n    y = 2", "answer", "", "program").code.startswith("    x")
