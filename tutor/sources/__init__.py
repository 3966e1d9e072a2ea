"""Readers of study material, and passage look-up."""
