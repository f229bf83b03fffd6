"""A question, the problem that it sets one student, and the files that it comes with."""
