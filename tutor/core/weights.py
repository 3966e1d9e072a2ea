"""Written by `python -m evals fit`; docs/grading.md gives the method."""

TABLE = {
    "all met, two models": {
        "right": 0.2846,
        "wrong": -0.2434,
        "least conveyed": 0.165,
        "shared words": 0.6412,
        "least entailed": 0.1721,
        "mean entailed": 0.0546,
        "supported": 0.0104,
        "contradicted": -0.0322,
        "constant": -0.2051,
    },
    "some met, two models": {
        "right": 0.3587,
        "wrong": -0.2093,
        "shared words": 0.515,
        "most entailed": 0.1611,
        "mean entailed": 0.133,
        "contradicts": -0.0398,
        "supported": 0.0193,
        "constant": 1.5209,
    },
    "all met, one model": {
        "right": 0.3512,
        "wrong": -0.3135,
        "least conveyed": 0.2465,
        "mean conveyed": 0.0125,
        "shared words": 1.0292,
        "constant": -0.8132,
    },
    "some met, one model": {
        "right": 0.381,
        "wrong": -0.2425,
        "most conveyed": 0.1121,
        "mean conveyed": 0.0222,
        "shared words": 1.3404,
        "constant": 0.6764,
    },
}
