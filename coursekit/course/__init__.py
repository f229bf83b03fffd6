"""The course's notebooks: where they lie, how they are run, and a student's copies of them."""
