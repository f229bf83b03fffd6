"""The class list: whose each hand-in is, what goes back to the platform, and a term's totals."""
