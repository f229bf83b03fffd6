"""What the kinds share: the summary of a fit, the figures drawn from it, and their wording."""
