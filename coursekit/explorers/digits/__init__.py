"""The explorers of the handwritten digits."""
