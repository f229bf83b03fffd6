"""Time a CSV file's way to a closed, published homework: `python benchmarks/homework.py`.

Six questions on 5,000 made-up rows, as the two whole commands that a lecturer types. The question
in code is among them: it is the slowest, since each of its 200 versions is a fit.
"""

import re
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

ROWS, RUNS = 5000, 3
MODEL = "vote ~ age + income + region"
KEPT = [
    *["predict", "odds_ratio", "interpret"],
    *["likelihood_ratio_test", "confusion_matrix", "fit_in_code"],
]


def votes() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    age, income = rng.integers(18, 90, ROWS), rng.lognormal(10.3, 0.5, ROWS).round(-2)
    region = rng.choice(["North", "South", "East", "West"], ROWS)
    logits = np.c_[np.zeros(ROWS), 0.03 * age - 1.5, income / 40_000 - 1 + (region == "South")]
    vote = np.array(["Labour", "Liberal", "Tory"])[(logits + rng.gumbel(size=(ROWS, 3))).argmax(1)]
    return pd.DataFrame({"vote": vote, "age": age, "income": income, "region": region})


def timed(folder: Path, *arguments: str) -> np.ndarray:
    """A command's seconds by the clock, and of the processor."""

    def now() -> np.ndarray:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), used.ru_utime + used.ru_stime])

    start = now()
    command = [sys.executable, "-m", "coursekit", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return now() - start


def once(folder: Path) -> np.ndarray:
    votes().to_csv(folder / "votes.csv", index=False)
    writing = timed(folder, "homework", "quiz/hw1", "--data", "votes.csv", "--model", MODEL)
    file = folder / "quiz/hw1.toml"
    unwanted = rf"(?m)^(?!{'|'.join(KEPT)})\w+ = {{ marks.*\n"
    every_question = file.read_text("utf-8").replace("# fit_in_code", "fit_in_code")
    file.write_text(re.sub(unwanted, "", every_question), "utf-8")
    publishing = timed(folder, "publish", "quiz/hw1.toml", "--out", "site")
    return np.array([writing, publishing, writing + publishing])


def main() -> None:
    runs = []
    for _ in range(RUNS):
        with TemporaryDirectory() as folder:
            runs.append(once(Path(folder)))
    print(f"| Median of {RUNS} | Seconds | Processor seconds |\n|---|--:|--:|")
    steps = ["`homework`", "`publish`", "Both"]
    for step, (clock, processor) in zip(steps, np.median(runs, axis=0), strict=True):
        print(f"| {step} | {clock:.1f} | {processor:.1f} |")


if __name__ == "__main__":
    main()
