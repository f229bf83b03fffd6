"""A lecturer's choice and order of lessons, and the renumbering that follows from it."""
