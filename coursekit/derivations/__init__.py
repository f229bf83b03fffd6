"""The maths that the lessons teach, as short functions on arrays. The models run on these."""
