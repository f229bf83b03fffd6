"""Marking a class: collect the hand-ins, score their answers afresh, and write the results."""
