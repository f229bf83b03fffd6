"""The files that lecturers keep in a marks folder, and the readers of earlier ones.

Whatever a release has written must open in every later one, so nothing here may change its meaning.
"""
