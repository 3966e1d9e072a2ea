"""Written by `python -m evals fit`; docs/grading.md gives the method."""

TABLE = {
    "all met, two models": {
        "right": 0.3659,
        "wrong": -0.3153,
        "mean point": 0.0481,
        "shared words": 0.992,
        "weakest point": 0.1687,
        "constant": -0.5685,
        "rubric": 0.0248,
    },
    "some met, two models": {
        "right": 0.3623,
        "wrong": -0.2613,
        "mean point": 0.1444,
        "shared words": 0.5923,
        "long reference": 1.2031,
        "strongest point": 0.1455,
        "constant": 1.8834,
    },
    "all met, one model": {
        "right": 0.3246,
        "wrong": -0.3136,
        "mean point": 0.0193,
        "shared words": 1.21,
        "weakest point": 0.222,
        "constant": -0.9581,
        "rubric": -0.8327,
    },
    "some met, one model": {
        "right": 0.3795,
        "wrong": -0.247,
        "mean point": 0.0269,
        "shared words": 1.4706,
        "long reference": 1.2054,
        "strongest point": 0.1139,
        "constant": 1.1516,
    },
}
