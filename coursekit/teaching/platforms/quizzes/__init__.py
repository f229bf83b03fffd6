"""A set as a quiz inside a platform: what it asks, and the formats that platforms import."""
