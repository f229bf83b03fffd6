"""The course's usual calculations, each as one part of a question with its usual mistakes.

Every function takes the part's name, what it asks, and then its inputs. An input is a number, or
the name of an earlier part, whose answer it then follows. Other options, such as `marks=` and
`places=`, go to the part. `mistakes=` adds to the usual ones, and replaces any of the same title.
"""
