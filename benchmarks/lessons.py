"""Each lesson's time to run, its kernel's start included: `python benchmarks/lessons.py`."""

import time

from coursekit.course.execute import execute
from coursekit.course.files import read_notebook
from coursekit.course.shipped import shipped_course


def main() -> None:
    for path in sorted((shipped_course() / "notebooks").glob("*.ipynb"))[1:]:
        start = time.perf_counter()
        execute(read_notebook(path), path)
        print(f"{path.stem}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
