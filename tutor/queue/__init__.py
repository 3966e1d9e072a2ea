"""One queue over all that is scheduled: review items, a source's cards and flash cards.

`schedule` has the protocol, and `log_items`, `source_cards` and `deck_cards` implement it. A new
schedule is one more such file, and one more name in `agenda.SCHEDULES`. Reviews, the amnesty, the
statistics and the course `due` then include it. Nothing here needs a model or a conversation.
"""
