"""What a student meets in the notebook: the sheet, its questions, and their checks."""
