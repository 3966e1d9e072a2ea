"""The examiner writes exercises: one writer for each kind, and the checks on what it wrote."""
