"""`python -m evals`: each eval prints its tables in Markdown."""

import argparse
import asyncio
import os
import sys
from datetime import datetime
from pathlib import Path

from evals.quality import (
    agreement,
    claims,
    disputes,
    exercises,
    explain,
    feedback,
    fit,
    formulas,
    hard,
    level,
    pace,
    reading,
    rubrics,
    study,
    teaching,
    tracing,
)
from evals.quality.bench import Bench
from evals.quality.memo import Memo, remembering
from evals.trial.seated import seated
from tutor.agents.team import Team
from tutor.cli.flags import exit_status
from tutor.cli.output import print_error, print_text
from tutor.cli.unattended import with_team
from tutor.core.errors import TutorError
from tutor.store import settings

EVALS = (
    "agreement",
    "rubrics",
    "scripts",
    "languages",
    "hard",
    "strict",
    "disputes",
    "teaching",
    "exercises",
    "tracing",
    "study",
    "explain",
    "feedback",
    "level",
    "claims",
    "pace",
    "fit",
    "formulas",
    "reading",
)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m evals", description="See docs/evals.md.")
    add = parser.add_argument
    add("eval", choices=EVALS)
    add("--model", help="embedded, a .gguf file, or any litellm name")
    add("--api-base")
    add("--grader-model")
    add("--prompts", help="auto, short or full")
    add("--seat", type=Path, help="the folder of an agent that serves as the model")
    add("-n", "--size", type=positive, help="how many cases to draw (default: all)")
    add("--seed", type=int, default=0)
    add("--set", default="scientsbank", help="agreement: scientsbank, saf, or your own")
    add("--quick", action="store_true", help="agreement: leave out the baseline that asks a model")
    add("--split", choices=("test", "train"), default="test")
    add("--data", type=Path, default=Path("..", "shared", "data", "grading"))
    add("--fresh", action="store_true", help="forget all cached replies first")
    add("--out", type=Path, default=Path("out", "evals"), help="for what there is to read")
    add("--write", action="store_true", help="fit: save the weights in the source")
    return parser


async def _run(bench: Bench, given: argparse.Namespace) -> str:
    runs = {
        "agreement": lambda: agreement.run(
            bench, f"{given.set}-{given.split}", ask_plainly=not given.quick
        ),
        "rubrics": lambda: rubrics.run(bench, given.split),
        "scripts": lambda: rubrics.report(bench, f"scripts-{given.split}"),
        "languages": lambda: rubrics.report(bench, f"languages-{given.split}"),
        "hard": lambda: hard.run(bench, given.split),
        "strict": lambda: hard.strict(bench, given.split),
        "disputes": lambda: disputes.run(bench, given.split),
        "teaching": lambda: teaching.run(bench, given.split, given.out),
        "exercises": lambda: exercises.run(bench, given.split, given.out),
        "tracing": lambda: tracing.run(bench),
        "study": lambda: study.run(bench, given.split, given.out),
        "explain": lambda: explain.run(bench, given.split),
        "feedback": lambda: feedback.run(bench, given.split, given.out),
        "level": lambda: level.run(bench, given.split, given.out),
        "claims": lambda: claims.run(bench, given.split),
        "pace": lambda: pace.run(bench, given.split),
        "fit": lambda: fit.run(bench, write=given.write),
        "formulas": lambda: asyncio.to_thread(formulas.run, given.split),
        "reading": lambda: asyncio.to_thread(
            reading.run, given.data.parent / "books", given.out, given.size, given.seed
        ),
    }
    return await runs[given.eval]()


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    try:
        chosen = settings.load(vars(given), os.environ, datetime.now())
        kept = chosen.cache_dir / "evals.jsonl"
        if given.fresh:
            kept.unlink(missing_ok=True)

        async def job(team: Team) -> str:
            team = remembering(team, Memo(kept), chosen.api_base)
            return await _run(Bench(team, given.data, given.size, given.seed), given)

        async def in_seat() -> str:
            async with seated(given.seat) as team:
                return await job(team)

        report = asyncio.run(in_seat()) if given.seat else with_team(chosen, job)
    except TutorError as error:
        print_error(str(error))
        return exit_status(error)
    except KeyboardInterrupt:
        print_error("Interrupted. The same command goes on from here.")
        return 130
    model = "an agent" if given.seat else chosen.grader_model or chosen.model
    print_text(f"Model: {model} · seed {given.seed}\n\n{report}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
