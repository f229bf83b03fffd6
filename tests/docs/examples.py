"""Run the examples in a docstring or on a page, and compare what they print."""

import doctest
from contextlib import chdir

import matplotlib.pyplot as plt

import coursekit as ck


def run_examples(text, name, folder):
    plt.switch_backend("agg")
    examples = doctest.DocTestParser().get_doctest(text, {"ck": ck}, name, None, 0)
    with chdir(folder):
        result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    plt.close("all")
    assert result.attempted, f"Give {name} an `Example:` with a `>>>` line. It may use `ck`."
    assert not result.failed, f"An example in {name} prints something else. See the output below."
