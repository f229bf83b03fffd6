"""Grading with a class list: whose each file is, their one mark, and the files to upload."""
