"""The `homework` command."""

import ast
import csv
import os
from pathlib import Path
from typing import Annotated

import typer

from coursekit.errors import CoursekitError

HOW_TO_ANSWER = "If that offers an option, give it after --read, as in --read \"decimal=','\"."


def homework(
    name: Annotated[Path, typer.Argument(help="Where the set goes, such as quiz/hw1.")],
    data: Annotated[
        Path, typer.Option(exists=True, dir_okay=False, help="A CSV, Excel, Stata or SPSS file.")
    ],
    model: Annotated[str, typer.Option(help='A formula, such as "vote ~ age + region".')],
    order: Annotated[
        str, typer.Option(help="For an ordinal model: the categories, as in low,mid,high.")
    ] = "",
    baseline: Annotated[
        str | None, typer.Option(help="The category that the others are set against.")
    ] = None,
    weights: Annotated[str | None, typer.Option(help="A column of frequencies.")] = None,
    read: Annotated[
        list[str] | None,
        typer.Option(help="An answer to a question about the file, such as encoding=cp1250."),
    ] = None,
) -> None:
    """Write NAME.toml, a set of ready-made questions on your own data."""
    from coursekit.exercises.kinds.homework_file.fitting import fit_of, study_of
    from coursekit.exercises.kinds.homework_file.settings import (
        READING,
        BadSetting,
        Settings,
        check,
    )
    from coursekit.exercises.sets import HOMEWORK
    from coursekit.folders.transaction import transaction
    from coursekit.teaching.homework import first_draft

    path = name.with_name(name.name.removesuffix(HOMEWORK) + HOMEWORK) if name.name else name
    first_draft.refuse_to_replace(path)
    settings = Settings(
        data=str(data.absolute()),
        model=model,
        order=[label.strip() for label in next(csv.reader([order], skipinitialspace=True), [])],
        baseline=baseline,
        weights=weights,
        reading=dict(map(_answer, read or [])),
    )
    try:
        check(settings.reading, READING, "read")
        fit = fit_of(settings, Path())
        study = study_of(settings, fit)
    except BadSetting as fault:
        if fault.keys == ("data",):
            raise CoursekitError(f"{fault}\n{HOW_TO_ANSWER}") from None
        raise CoursekitError(f"--{fault.keys[0]}: {fault}") from None

    marks, reasons = first_draft.try_every_kind(study)
    text = first_draft.text(path.stem, _from(path.parent, data), settings, study, marks, reasons)
    with transaction(path.parent, {path.name: text.encode("utf-8")}):
        pass
    for line in first_draft.report(path, fit, study, marks, reasons):
        typer.echo(line)


def _answer(option: str) -> tuple[str, object]:
    """An option for the reader, as its messages spell one. Plain text needs no quotes."""
    name, equals, value = option.partition("=")
    if not equals:
        raise CoursekitError(f"--read {option} needs a name and a value, as in encoding=cp1250.")
    try:
        return name.strip(), ast.literal_eval(value.strip())
    except (SyntaxError, ValueError, TypeError):
        return name.strip(), value


def _from(folder: Path, file: Path) -> str:
    """A file's path from a folder, so that the two can move together."""
    file = file.parent.resolve() / file.name
    if file.anchor != folder.resolve().anchor:  # another drive
        return file.as_posix()
    return Path(os.path.relpath(file, folder.resolve())).as_posix()
