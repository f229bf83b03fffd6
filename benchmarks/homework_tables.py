"""Set homework on real tables that the course does not use, and answer every version of it.

The student of tests/kinds works from each prompt's text alone, and must earn every mark. The tables
come from R's MASS, carData, ordinal and VGAM, so this needs Rscript and those packages.

    python -m benchmarks.homework_tables [TABLE ...]
"""

import contextlib
import io
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit.exercises.marking import mark
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import load_set
from coursekit.teaching.homework.checking import weaknesses
from coursekit.teaching.homework.ready_made import homework
from tests.kinds import student

RENAMED_SURVEY = """with(MASS::survey, data.frame(check.names = FALSE,
    `how often they exercise` = Exer, `span of writing hand (cm)` = Wr.Hnd, Pulse, Sex))"""

# Each table's source in R, its model, and the command's other options.
TABLES = {
    "birthwt": ("MASS::birthwt", "low ~ age + lwt + C(race) + smoke", {}),
    "housing": (
        "MASS::housing",
        "Sat ~ Infl + Type + Cont",
        {"order": "Low,Medium,High", "weights": "Freq"},
    ),
    "survey": (
        RENAMED_SURVEY,
        "`how often they exercise` ~ `span of writing hand (cm)` + Pulse + Sex",
        {"order": "None,Some,Freq"},
    ),
    "cars": ("MASS::Cars93", "AirBags ~ Price + Weight", {}),
    "chile": ("carData::Chile", "vote ~ statusquo + income + population + education", {}),
    "values": (
        "carData::WVS",
        "poverty ~ country * age + gender + religion",
        {"order": "Too Little,About Right,Too Much"},
    ),
    "women": ("carData::Womenlf", "partic ~ hincome + children + region", {}),
    "salaries": ("carData::Salaries", "sex ~ salary + rank", {"baseline": "Male"}),
    "arrests": ("carData::Arrests", "released ~ colour + year + checks + employed", {}),
    "wine": ("ordinal::wine", "rating ~ temp + contact", {"order": "1,2,3,4,5"}),
    "marital": ("VGAM::marital.nz", "mstatus ~ log(age)", {"baseline": "Married/Partnered"}),
}


def main() -> None:
    warnings.simplefilter("ignore")  # statsmodels warns when it is already at the maximum
    print("| Table | Kinds | Versions answered | Marks lost | Fewest distinct versions |")
    print("|---|--:|--:|--:|--:|")
    for name in sys.argv[1:] or TABLES:
        with TemporaryDirectory() as folder, contextlib.chdir(folder):
            print(f"| {name} | {' | '.join(map(str, tried(name)))} |", flush=True)


def tried(name: str) -> tuple[int, int, float, int]:
    source, model, options = TABLES[name]
    script = f"write.csv({' '.join(source.split())}, 'table.csv', row.names = FALSE)"
    subprocess.run(["Rscript", "-e", script], check=True)
    with contextlib.redirect_stdout(io.StringIO()):
        homework(Path(name), Path("table.csv"), model, **options)

    whole = load_set(Path(f"{name}.toml"))
    for remark in weaknesses(whole):
        print(f"{name}: {remark}", file=sys.stderr)
    questions = whole.questions
    lost, fewest = 0.0, VARIANTS
    for question in questions:
        for file, content in question.files.items():
            Path(file).write_bytes(content)
        kind = question.seed.rpartition("/")[2]
        problems = [question.variant(variant) for variant in range(VARIANTS)]
        fewest = min(fewest, len({repr(problem.prompt.shown) for problem in problems}))
        for problem in problems:
            answers = student.answers(kind, problem.prompt)
            marked = mark(1, problem, Record(name, "", 1, problem.prompt.numbers, answers))
            lost += marked.out_of - marked.score - marked.waiting
    return len(questions), VARIANTS * len(questions), lost, fewest


if __name__ == "__main__":
    main()
