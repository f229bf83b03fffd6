"""Reading what the students handed in. No code of theirs is run here."""
