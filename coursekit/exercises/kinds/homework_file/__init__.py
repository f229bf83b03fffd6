"""NAME.toml: a set of ready-made questions on a lecturer's own data."""
