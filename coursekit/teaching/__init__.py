"""The tools that a lecturer runs. Nothing that a student imports depends on them."""
