"""What an exercise was made from. It is stored as the exercise's `pattern`, to vary it from."""

import msgspec

from tutor.core.exercise import Exercise


class Seed(msgspec.Struct, frozen=True, omit_defaults=True, tag="code", tag_field="maker"):
    language: str
    code: str  # a whole program, or a query
    about: str  # the unit's title, and the terms of its text
    tables: str = ""  # a query's, if they are the source's own

    def as_pattern(self) -> str:
        return msgspec.json.encode(self).decode()


def seed_of(exercise: Exercise) -> Seed | None:
    try:
        return msgspec.json.decode(exercise.pattern, type=Seed)
    except (msgspec.DecodeError, UnicodeError):
        return None
