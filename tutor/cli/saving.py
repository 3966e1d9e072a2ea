"""`tutor later TEXT`: at once where the text is a clear title, else as a conversation."""

from tutor.actions import saved_topics
from tutor.cli.flags import Options
from tutor.cli.output import print_text


def later(options: Options, text: str) -> int:
    settings = options.settings
    if not options.json and (
        said := saved_topics.save_at_once(settings.workspace, text, settings.now)
    ):
        print_text(said)
        return 0
    from tutor.cli.commands.converse import converse
    from tutor.core.language.requests import Mode, Request

    return converse(options, Request(Mode.LATER, text))
