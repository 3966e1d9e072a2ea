import asyncio

from tests.scripted import Brain, ScriptedRoute
from tutor.agents.examiner.choice import Setter, Slot
from tutor.models.chat_api.chat_model import ChatModel


def written(brain):
    model = ChatModel(ScriptedRoute(brain))
    return asyncio.run(Setter(model, model).question(Slot("Knots", "bends", 1), []))


def test_a_draft_with_unfair_options_is_told_why_and_redone():
    brain = Brain()
    unfair = brain.choice_question("") | {"wrong": ["false one", "false two", "All of the above"]}
    brain.script["choice_question"].extend([unfair, brain.choice_question("")])
    exercise = written(brain)
    assert "No option may refer to the others." in brain.sent("choice_question")[1]
    assert "All of the above" not in exercise.options
    assert exercise.rubric == ("true one",)


def test_a_key_that_the_blind_call_misses_in_either_order_is_dropped():
    brain = Brain()
    brain.script["choice_pick"].extend(["C", "C"])
    assert written(brain) is None
