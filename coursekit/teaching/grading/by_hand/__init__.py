"""Marking by hand: the page for it, and the work that each decision belongs to."""
