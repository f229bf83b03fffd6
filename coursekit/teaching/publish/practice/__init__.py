"""A set's calculator questions as a web page. docs/practice.md says how it works."""
