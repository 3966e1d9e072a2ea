"""Reaching a model: the embedded engine, litellm, retries and budgets."""
