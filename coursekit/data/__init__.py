"""The course's data sets, and the reader for a user's own file."""

from coursekit.data.examples import admissions, glass, heart, iris
from coursekit.data.reader import read

__all__ = ["admissions", "glass", "heart", "iris", "read"]
