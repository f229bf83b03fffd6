"""The course's data sets, and the reader for a user's own file."""

from coursekit.data.examples import admissions, glass, heart, iris

__all__ = ["admissions", "glass", "heart", "iris"]
