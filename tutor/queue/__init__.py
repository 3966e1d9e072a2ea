"""One queue over all that is scheduled: review items, a source's cards and flash cards."""
