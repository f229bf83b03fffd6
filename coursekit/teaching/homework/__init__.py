"""Checking a set, and making its students' copy."""
