"""The kinds of part. Each is one file, which owns its form, record, marking and look."""
