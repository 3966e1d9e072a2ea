from tutor.cli.faces.screen import markdown as markdown  # HANDOFF
