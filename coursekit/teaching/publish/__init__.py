"""Slides, handouts and a site, built from the lessons."""
