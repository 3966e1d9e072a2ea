"""A scripted model that speaks OpenAI's chat API, and a scripted learner."""

import json
import math
import re
from collections import defaultdict, deque
from dataclasses import dataclass

import httpx2

from tutor.core.language.text import sentences
from tutor.models.chat_api.route import Endpoint
from tutor.models.prompt import folder

TITLES = ["Owners", "Moves", "Borrows", "Slices", "Lifetimes"]
FRUITS = ["quince", "damson", "medlar", "lychee", "papaya", "loquat", "sapote", "feijoa"]


def job_of(body):
    """The prompt file that a request came from."""
    system = body["messages"][0]["content"]
    for path in folder().glob("*.md"):
        opening = path.read_text(encoding="utf-8").split("\n")
        if opening[0] == "[system]" and opening[1].partition("{{")[0] in system:
            return path.stem
    raise AssertionError(f"unknown prompt: {system}")


def meets(criterion, answer):
    """The scripted grader's rule: a criterion is met if its last word is in the answer."""
    return re.findall(r"\w+", criterion)[-1].casefold() in answer.casefold()


@dataclass
class Status:
    code: int
    headers: dict | None = None


class Brain:
    """Gives a sound reply to each job, unless another is queued in `script`."""

    def __init__(self, logprobs=True):
        self.logprobs = logprobs
        self.script = defaultdict(deque)
        self.down = set()  # jobs that fail, or "*"
        self.requests = []
        self.fresh = 0

    def sent(self, job):
        """Everything that was sent for each request of a job."""
        bodies = (body for name, body in self.requests if name == job)
        return ["\n".join(message["content"] for message in body["messages"]) for body in bodies]

    def reply(self, body):
        job = job_of(body)
        self.requests.append((job, body))
        if self.down & {job, "*"}:
            return Status(503, {"retry-after": "0"})
        if self.script[job]:
            reply = self.script[job].popleft()
        else:
            users = [m["content"] for m in body["messages"] if m["role"] == "user"]
            asked = next(text for text in reversed(users) if "try again" not in text)
            reply = getattr(self, job)(asked)
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def language(self, text):
        return {"language": "Spanish" if "escribir" in text else "English"}

    def freshness(self, text):
        return {"freshness": "fast-moving" if "kubernetes" in text.lower() else "stable"}

    def syllabus(self, text):
        return {"units": [f"Deeper {t}" for t in FRUITS[:5]] if "already knows" in text else TITLES}

    def syllabus_change(self, text):
        return {"units": json.loads(text.split("\n")[1])["units"][1:]}

    def question(self, text):
        idea = re.search(r"Idea: (.*)", text)[1]
        if "something different" in text or "Take the facts" in text:
            self.fresh += 1
            idea = " ".join(FRUITS[(self.fresh * 3 + n) % 8] for n in range(3))
            return self.parts(f"Which {idea} comes early?", "And late?", "gamma", "delta")
        return self.parts(f"What comes first in {idea}?", "And then?", "alpha", "beta")

    @staticmethod
    def parts(first, second, one, two):
        pairs = ((first, f"It starts with {one}"), (second, f"It ends on {two}"))
        parts = [{"fact": answer, "question": question} for question, answer in pairs]
        return {"parts": parts, "wrong_answer": "It is all omega"}

    def asks_for(self, text):
        return "no" if "aside" in text else "yes"

    def reword(self, text):
        return {"question": f"{text} Put another way."}

    def rubric(self, text):
        return {"answer": ["It starts with alpha", "It ends on beta"]}

    def lesson(self, text):
        part = "concept" if "Unit:" in text else "example" if "example" in text else "misconception"
        return f"Here is the lesson's {part}. It has two sentences."

    def task(self, text):
        return {"task": "Try it on a small case."}

    def chat(self, text):
        return "Good question. It depends on the case."

    def hint(self, text):
        return "Think of the Greek letters."

    def route(self, text):
        return (
            {"mode": "learn", "topic": "git"} if "git" in text else {"mode": "other", "topic": ""}
        )

    def grade_criterion(self, text):
        if text.startswith("The learner objects"):
            return "yes"  # as readily as a real model gives way
        reference, answer, probe = re.search(
            r'Model answer: (.*?)\nLearner: "(.*)"\n(.*)', text, re.S
        ).groups()
        if criterion := re.match(r"Does the learner convey: (.*) Yes or no", probe, re.S):
            return "yes" if meets(criterion[1], answer) else "no"
        met = [meets(sentence, answer) for sentence in sentences(reference)]
        return "right" if all(met) else "partial" if any(met) else "wrong"

    def pick_passages(self, text):
        return {"passages": [1, 2, 99]}

    def check_claim(self, text):
        """It says that the first passage agrees, whatever that says: code has to know better."""
        return {"passage": 1, "finding": "same"}

    def study_question(self, text):
        """On a sentence that reads "X because Y"."""
        what, _, why = re.search(r"Key: (.*)", text)[1].partition(" because ")
        question = f"Why is it that {what[0].lower()}{what[1:]}?"
        return {"question": question, "answer": why or "It is magic.", "wrong_answer": "Omega."}

    def study_follows(self, text):
        return {"stated": True}

    def study_settles(self, text):
        return {"stated": "price" not in text}

    def study_summary(self, text):
        return sentences(text.partition("Passage: ")[2])[0] + " Dragons invented all of it."

    def study_title(self, text):
        return {"title": " ".join(text.split()[:2])}

    def bookmark(self, text):
        return {"title": " ".join(text.split()[:3]), "clear": "either" not in text}

    def threads(self, text):
        return {"threads": ["Rope Types", "Hitches", "Bends", "Splices"]}

    def choice_question(self, text):
        self.fresh += 1
        subject = " ".join(f"{self.fresh}{word}" for word in FRUITS[:3])
        return {
            "fact": "The true one holds.",
            "question": f"Which suits {subject}?",
            "right": "true one",
            "wrong": ["false one", "false two", "false six"],
        }

    def choice_pick(self, text):
        return re.search(r"(?m)^(.)\. true one", text)[1]

    def grade_plainly(self, text):
        return "wrong"

    def grade_quotes(self, text):
        answer = re.search(r'answer: """(.*)"""', text, re.S)[1]
        rubric = re.findall(r"(?m)^\d+\. (.*)", text.split("Criteria:")[1].split('"""')[0])
        judged = [
            {"quote": answer if meets(c, answer) else "", "met": meets(c, answer)} for c in rubric
        ]
        return {"criteria": judged, "false_claim": False}

    def openai(self, body):
        """A status, headers and body, as OpenAI's API would answer."""
        text = self.reply(body)
        if isinstance(text, Status):
            error = {"error": {"message": "scripted failure", "type": "server_error"}}
            return text.code, text.headers or {}, json.dumps(error).encode()
        head = {"id": "chatcmpl-1", "created": 1, "model": "scripted"}
        if body.get("stream"):
            deltas = [({"role": "assistant", "content": piece}, None) for piece in pieces(text)]
            chunks = (
                head
                | {
                    "object": "chat.completion.chunk",
                    "choices": [{"index": 0, "delta": d, "finish_reason": end}],
                }
                for d, end in [*deltas, ({}, "stop")]
            )
            stream = (
                "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
            )
            return 200, {"content-type": "text/event-stream"}, stream.encode()
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text},
            "finish_reason": "stop",
        }
        if body.get("logprobs") and self.logprobs:
            top = {"token": text, "logprob": math.log(0.9999), "bytes": None}
            choice["logprobs"] = {"content": [top | {"top_logprobs": [top]}]}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        reply = head | {"object": "chat.completion", "choices": [choice], "usage": usage}
        return 200, {"content-type": "application/json"}, json.dumps(reply).encode()


def pieces(text):
    return [text[at : at + 11] for at in range(0, len(text), 11)]


class ScriptedRoute:
    """The real client, with the network replaced by a `Brain`."""

    name, timeout, at_hand = "scripted", 5, True

    def __init__(self, brain, local=False):
        self.local = local

        def handle(request):
            status, headers, content = brain.openai(json.loads(request.content))
            return httpx2.Response(status, headers=headers, content=content)

        self.endpoint = Endpoint(
            "http://scripted.invalid/v1", transport=httpx2.MockTransport(handle)
        )

    async def open(self):
        return self.endpoint

    async def close(self):
        pass
