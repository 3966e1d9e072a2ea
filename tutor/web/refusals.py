"""Every failure leaves as `{"error": "A sentence."}`, under the status that fits its cause."""

import json

from starlette.responses import Response

from tutor.core.errors import TutorError
from tutor.flows.host.host import ConflictError, NoConversationError
from tutor.models.fair_queue import BusyError
from tutor.store.files import StoreError
from tutor.store.uploads import TooLargeError

_STATUS = {
    TooLargeError: 413,
    BusyError: 429,
    StoreError: 409,
    ConflictError: 409,
    NoConversationError: 404,
}


class Refusal(TutorError):
    """A failure that names its own HTTP status, and whose text is safe to show to anyone."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


def status_of(error: TutorError) -> int:
    if isinstance(error, Refusal):
        return error.status
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return status
    return 400


def refused(status: int, text: str) -> Response:
    headers = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}.get(status)
    # Escaped to ASCII, since the sentence may quote input that is not valid Unicode.
    return Response(json.dumps({"error": text}), status, headers, "application/json")
