"""A set as a Gradescope autograder."""
