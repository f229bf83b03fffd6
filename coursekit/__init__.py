"""A course on multiclass logistic regression, and the small exact library behind it."""

from coursekit import data
from coursekit.errors import CoursekitError

__all__ = ["CoursekitError", "data"]
