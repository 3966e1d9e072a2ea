"""Runs `main.sql` in an empty SQLite database, and prints each query's rows.

This file is copied into the sandbox and run there, so it imports nothing of the tutor's.
"""

import sqlite3
import sys
from collections.abc import Iterator


def statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement.strip()
            statement = ""
    if statement:
        yield statement.removesuffix(";").strip()


def cell(value: object) -> str:
    return "NULL" if value is None else str(value)


def main() -> None:
    database = sqlite3.connect(":memory:", isolation_level=None)
    with open("main.sql", encoding="utf-8") as file:  # noqa: PTH123 (pathlib is slow to import)
        script = file.read()
    try:
        for statement in statements(script):
            for row in database.execute(statement):
                print(" | ".join(cell(value) for value in row))
    except (sqlite3.Error, ValueError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
