from tutor.reports.check import log_problems as log_problems  # HANDOFF
