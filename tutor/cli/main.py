"""The program's entry point, and the last place where a failure becomes a sentence."""

import io
import os
import sys

from tutor.cli.output import print_error


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        from tutor.cli import app  # here, so that Ctrl-C during the import shows no traceback

        sys.exit(app.run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:  # such as a full disk behind standard output
        print(f"tutor: {error}. Mend that, then run again.", file=sys.stderr, flush=True)
        os._exit(1)  # the usual exit would try to flush standard output again
    except Exception as error:
        if os.environ.get("TUTOR_DEBUG"):
            raise
        print_error(
            f"The tutor has a fault ({type(error).__name__}: {error}). Your answers are kept. "
            "Run again, with TUTOR_DEBUG=1 to see the details."
        )
        sys.exit(1)
