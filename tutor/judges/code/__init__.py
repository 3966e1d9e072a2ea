"""Running code, and the judges that rest on it.

`running` is the way in: `why_not` says whether a language can be run here, and `run` compiles and
runs a program. `trial.try_out` is `/run`. `toolchains` is the table of languages, and `sandbox` and
`watch` hold the walls and the caps.
"""
