"""From a formula and a table to a fitted model. Start reading at `multinomial.py`."""
