"""Readers: one module for each format of study material, from a file to its passages."""
