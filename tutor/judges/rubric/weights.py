"""Written by `python -m evals fit`; docs/grading.md gives the method."""

TABLE = {
    "all met, two models": {
        "right": 0.3747,
        "wrong": -0.3028,
        "mean point": 0.0553,
        "shared words": 0.9041,
        "weakest point": 0.1775,
        "constant": 0.0619,
        "rubric": -0.5004,
    },
    "some met, two models": {
        "right": 0.3913,
        "wrong": -0.245,
        "mean point": 0.1439,
        "shared words": 0.5649,
        "long reference": 1.1501,
        "strongest point": 0.1501,
        "constant": 1.8921,
    },
    "all met, one model": {
        "right": 0.3368,
        "wrong": -0.3105,
        "mean point": 0.019,
        "shared words": 1.1127,
        "weakest point": 0.2217,
        "constant": -0.9105,
        "rubric": -0.9487,
    },
    "some met, one model": {
        "right": 0.3982,
        "wrong": -0.2395,
        "mean point": 0.0213,
        "shared words": 1.4368,
        "long reference": 1.2096,
        "strongest point": 0.1153,
        "constant": 1.1315,
    },
}
