"""A lesson, from running its notebook to its slides and its handout."""
