"""What every page is made with: templates, prose, typeset maths and a browser to print it."""
