"""The man page of a command that the topic names. It is found by its path: nothing is run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tutor.core.language.words import words
from tutor.sources.finding.inquiry import Inquiry
from tutor.sources.finding.relevance import rated
from tutor.sources.finding.work import RatedWork

FOLDERS = (Path("/usr/share/man"), Path("/usr/local/share/man"), Path("/opt/homebrew/share/man"))
SECTIONS = ("1", "8", "7", "5")  # commands first, then overviews and file formats

# Many commands are named by ordinary words, and someone who asks about "sleep" or "time" means no
# command. So a topic must say that it means one, unless the name can be nothing else.
_SAYS_COMMAND = {"command", "linux", "unix", "shell", "cli", "manpage", "utility"}
_ONLY_COMMANDS = """awk bash chmod chown cmake cron crontab curl ffmpeg gcc gdb git gpg grep gzip
iptables journalctl jq nmap openssl rsync scp sed ssh strace sudo systemctl systemd tcpdump tmux
valgrind vim wget xargs zsh"""


@dataclass(frozen=True)
class ManPages:
    folders: Sequence[Path] = FOLDERS
    online = False
    doing = "Looking in the man pages"

    async def works(self, inquiry: Inquiry) -> list[RatedWork]:
        for name in _command_names(inquiry.name):
            if path := self._page(name):
                topic = inquiry.topic.within([name, *_SAYS_COMMAND])
                opened = await inquiry.open_each([str(path)], "the man pages")
                return [RatedWork.of("Man pages", [rated(topic, skim) for skim in opened.values()])]
        return []

    def holds(self, path: Path) -> bool:
        """Whether the file, with its links followed, is a man page."""
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(folder.resolve()) for folder in self.folders)

    def _page(self, name: str) -> Path | None:
        for section in SECTIONS:
            for folder in self.folders:
                for packing in (".gz", ""):
                    path = folder / f"man{section}" / f"{name}.{section}{packing}"
                    if os.path.isfile(path):  # noqa: PTH113 (Path's own raises if a name is too long)
                        return path
        return None


def _command_names(topic: str) -> list[str]:
    """What its page might be called: "ssh-keygen", and failing that "ssh"."""
    said = words(topic)
    named = [word for word in said if word not in _SAYS_COMMAND and word != "the"]
    if not named:
        return []
    if _SAYS_COMMAND.isdisjoint(said) and named[0] not in _ONLY_COMMANDS.split():
        return []
    return ["-".join(named[:2]), named[0]]
