"""Adding up a term: each student's marks, from many folders, as one percentage."""
