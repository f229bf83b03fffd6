"""What grading writes for people to read: feedback, and the report on a class."""
