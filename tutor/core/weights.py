"""Written by `python -m evals fit`; docs/grading.md gives the method."""

TABLE = {
    "all met, two models": {"least conveyed": 1.0, "constant": -2.0},
    "some met, two models": {"most conveyed": 1.0},
    "all met, one model": {"least conveyed": 1.0, "constant": -2.0},
    "some met, one model": {"most conveyed": 1.0},
}
