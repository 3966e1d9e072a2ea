"""Running a command so that it, and whoever started us, can hardly tell that we are between."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

if sys.platform == "win32":

    def become(command: Sequence[str]) -> int:
        return start(command).wait()

    def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
        signal.signal(signal.SIGINT, lambda *_: None)  # the console tells the command itself
        return subprocess.Popen(command)

    def end_as(status: int) -> int:
        return status

    def terminal_is_free(descriptor: int) -> bool:
        return True

else:
    import resource
    import termios

    _FROM_KEYS = {signal.SIGINT, signal.SIGQUIT}
    _RELAYED = {signal.SIGHUP, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM}
    _RELAYED |= _FROM_KEYS

    def become(command: Sequence[str]) -> int:
        """Replace this process with the command."""
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, as would its heir
            signal.signal(number, signal.SIG_DFL)
        os.execvp(command[0], list(command))

    def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
        """Start the command on our own streams, and pass it the signals that are sent to us."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _RELAYED)

        def unblock() -> None:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

        try:
            child = subprocess.Popen(command, close_fds=False, preexec_fn=unblock)
        except OSError:
            unblock()
            raise
        threading.Thread(target=_relay, args=(child,), daemon=True).start()
        return child

    def _relay(child: subprocess.Popen[bytes]) -> None:
        """Ctrl-C reaches the command from the terminal, and must not reach it twice."""
        while True:
            if sys.platform == "darwin":  # which won't say who sent a signal
                number, sender = signal.sigwait(_RELAYED), 0
            else:
                info = signal.sigwaitinfo(_RELAYED)
                number, sender = info.si_signo, info.si_pid
            from_terminal = number in _FROM_KEYS and not sender
            if sender != child.pid and not from_terminal:
                child.send_signal(number)

    def end_as(status: int) -> int:
        """Die of the signal that killed the command, if one did: a shell's loop stops only so."""
        if status >= 0:
            return status
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # our core would replace the command's
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {-status})
        signal.raise_signal(-status)
        return 128 - status

    def terminal_is_free(descriptor: int) -> bool:
        """Not while we are in the background, or an editor, pager or password prompt has it."""
        plain = termios.ICANON | termios.ECHO
        with suppress(OSError):  # it is not our controlling terminal, so it has no background
            if os.tcgetpgrp(descriptor) != os.getpgrp():
                return False
        with suppress(termios.error):
            local_modes: int = termios.tcgetattr(descriptor)[3]
            return local_modes & plain == plain
        return False
