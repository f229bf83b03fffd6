"""Exam papers and their mark schemes, from the calculator questions of exercise sets."""
