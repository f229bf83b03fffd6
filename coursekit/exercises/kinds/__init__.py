"""Ready-made questions for any data and model."""
