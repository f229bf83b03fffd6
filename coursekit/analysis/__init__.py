"""Questions to put to a fitted model: tests, selection, classification and collinearity."""
