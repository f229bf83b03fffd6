"""A million rows, and the cost of separation. Run `python benchmarks/scale.py`."""

import time
import tracemalloc

import pandas as pd
from tables import PREDICTORS, long_table

import coursekit as ck


def seconds(model: str, table: pd.DataFrame, separated: bool = False) -> float:
    """The best of three, from the formula to every coefficient's verdict and a prediction."""
    times = []
    for _ in range(3):
        start = time.process_time()
        fit = getattr(ck, model)("y ~ .", table)
        fit.wald()
        fit.probabilities(table.head(1))
        times.append(time.process_time() - start)
        assert fit.separated == separated
    return min(times)


def peak(model: str, table: pd.DataFrame) -> float:
    """The most memory that the fit holds at once, in design matrices."""
    tracemalloc.start()
    getattr(ck, model)("y ~ .", table).wald()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / (len(table) * (PREDICTORS + 1) * 8)


def main() -> None:
    for model in ("multinomial", "ordinal"):
        regular = {}
        for rows in (100_000, 1_000_000):
            table = long_table(rows, model)
            regular[rows] = seconds(model, table)
            print(f"{model}, {rows:,} rows: {regular[rows]:.2f} s, peak {peak(model, table):.1f}×")
        # With shared slopes, one category cannot be separated alone.
        for kind in ("cell", "all") if model == "ordinal" else ("cell", "class", "all"):
            taken = seconds(model, long_table(100_000, model, kind), separated=True)
            print(f"  separated ({kind}): {taken:.2f} s, {taken / regular[100_000]:.1f}× regular")


if __name__ == "__main__":
    main()
