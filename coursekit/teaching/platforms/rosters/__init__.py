"""Class lists: reading one, finding a student on it, and filling in its marks."""
