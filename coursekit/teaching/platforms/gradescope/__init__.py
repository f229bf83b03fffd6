"""Gradescope: the autograder that it is given, and what runs there."""

from coursekit.teaching.platforms.gradescope.bundle import Gradescope

__all__ = ["Gradescope"]
