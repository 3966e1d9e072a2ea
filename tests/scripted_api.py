"""How a scripted model is reached: OpenAI's chat API, with no network behind it."""

import json
import math
from collections import defaultdict, deque
from dataclasses import dataclass

import httpx2

from tutor.models.chat_api.route import JOB_HEADER, Endpoint

JSON = {"content-type": "application/json"}
EVENT_STREAM = {"content-type": "text/event-stream"}
HEAD = {"id": "chatcmpl-1", "created": 1, "model": "scripted"}


@dataclass
class Status:
    """In a script: an HTTP failure in place of a reply."""

    code: int
    headers: dict | None = None


def with_job(body, headers):
    """A request's body, with the name of its job copied in from the headers."""
    return body | {"job": headers[JOB_HEADER]}


def pieces(text):
    return [text[at : at + 11] for at in range(0, len(text), 11)]


class ScriptedApi:
    """Answers a job with what is queued in `script`, or else with the method of the job's name."""

    def __init__(self, logprobs=True):
        self.logprobs = logprobs
        self.script = defaultdict(deque)
        self.down = set()  # jobs that fail, or "*"
        self.requests = []

    def sent(self, job):
        """Everything that was sent for each request of a job."""
        bodies = (body for name, body in self.requests if name == job)
        return ["\n".join(message["content"] for message in body["messages"]) for body in bodies]

    def reply(self, body):
        job = body["job"]
        self.requests.append((job, body))
        if self.down & {job, "*"}:
            return Status(503, {"retry-after": "0"})
        queued = self.script[job]
        reply = queued.popleft() if queued else getattr(self, job)(_asked(body))
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def openai(self, body):
        """A status, headers and body, as OpenAI's API would answer."""
        text = self.reply(body)
        if isinstance(text, Status):
            error = {"error": {"message": "scripted failure", "type": "server_error"}}
            return text.code, text.headers or {}, json.dumps(error).encode()
        if body.get("stream"):
            return 200, EVENT_STREAM, _stream(text).encode()
        return 200, JSON, _completion(text, body.get("logprobs") and self.logprobs).encode()


def _asked(body):
    """The last thing that was asked, leaving out the turns that refuse a draft."""
    asked = [turn["content"] for turn in body["messages"] if turn["role"] == "user"]
    return next(text for text in reversed(asked) if "try again" not in text)


def _stream(text):
    def event(delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = HEAD | {"object": "chat.completion.chunk", "choices": [choice]}
        return f"data: {json.dumps(chunk)}\n\n"

    events = [event({"role": "assistant", "content": piece}) for piece in pieces(text)]
    return "".join([*events, event({}, "stop"), "data: [DONE]\n\n"])


def _completion(text, with_odds):
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    if with_odds:
        top = {"token": text, "logprob": math.log(0.9999), "bytes": None}
        choice["logprobs"] = {"content": [top | {"top_logprobs": [top]}]}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return json.dumps(HEAD | {"object": "chat.completion", "choices": [choice], "usage": usage})


class ScriptedRoute:
    """The real client, with the network replaced by a `Brain`."""

    name, timeout, at_hand, file = "scripted", 5, True, None

    def __init__(self, brain, local=False):
        self.local = local

        def handle(request):
            body = with_job(json.loads(request.content), request.headers)
            status, headers, content = brain.openai(body)
            return httpx2.Response(status, headers=headers, content=content)

        self.endpoint = Endpoint(
            "http://scripted.invalid/v1", transport=httpx2.MockTransport(handle)
        )

    async def fetch(self):
        pass

    async def open(self):
        return self.endpoint

    async def close(self):
        pass
