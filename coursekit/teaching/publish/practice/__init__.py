"""A set's calculator questions as a web page. See docs/contributing/internals.md."""
