"""The learning platforms and other graders that marks and questions go to."""
