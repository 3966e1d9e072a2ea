"""Models that are reached through OpenAI's chat API, and the routes that lead to one."""
