"""The course's data sets, and the reader for a user's own file."""

from coursekit.data.examples import (
    admissions,
    clinic_file,
    digits,
    glass,
    heart,
    iris,
    miners,
    soup,
    voters,
)
from coursekit.data.reader import read

__all__ = [
    "admissions",
    "clinic_file",
    "digits",
    "glass",
    "heart",
    "iris",
    "miners",
    "read",
    "soup",
    "voters",
]
