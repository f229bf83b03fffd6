"""A homework file as an ordinary key, which needs neither the file nor the lecturer's table."""

from dataclasses import replace
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises.kinds import KINDS, Study
from coursekit.exercises.kinds.common.kind import Unsuitable
from coursekit.exercises.kinds.homework_file.fitting import fit_of, study_of
from coursekit.exercises.kinds.homework_file.settings import (
    BadSetting,
    Settings,
    line_of,
    read_settings,
    setting,
    text_of,
)

HOW_TO_ANSWER = 'If that offers an option, put it under [reading], as in decimal = ",".'
INTRODUCTION = (
    "Each question stands alone, with figures of its own. Logarithms are natural ones. A right "
    "method earns its marks even if it starts from your own wrong answer to an earlier part."
)

_keys: dict[object, bytes] = {}  # By all that they are made from, so that an edit is seen.


def key_source(path: Path) -> bytes:
    """The Python of NAME.key.py for a homework file. A fault is refused with its line."""
    text = text_of(path)
    try:
        settings = read_settings(text)
        data = path.parent / Path(settings.data).expanduser()
        facts = data.stat() if data.is_file() else None
        sources = (path, text, facts and (facts.st_mtime_ns, facts.st_size))
        if sources not in _keys:
            study = study_of(settings, fit_of(settings, path.parent))
            _try_questions(settings, study)
            _keys[sources] = _python(settings, study, path.stem).encode("utf-8")
        return _keys[sources]
    except BadSetting as fault:
        line = line_of(text, fault.keys)
        where = f"{path.name}, line {line}" if line else path.name
        advice = f"\n{HOW_TO_ANSWER}" if fault.keys == ("data",) and facts else ""
        raise CoursekitError(f"{where}: {fault}{advice}") from None


def _try_questions(settings: Settings, study: Study) -> None:
    for name, options in settings.questions.items():
        with setting("questions", name):
            try:
                KINDS[name].example(study, options.get("marks"))
            except Unsuitable as reason:
                raise CoursekitError(f"{name} cannot be set: {reason}.") from None


def _python(settings: Settings, study: Study, name: str) -> str:
    """Students who have this key keep it, so all that it calls must stay as it is."""
    if not any(KINDS[kind].files for kind in settings.questions):
        study = replace(study, rows="")
    lines = [
        '"""Made by coursekit from a homework file. Keep it beside its notebook."""',
        "",
        "from coursekit.exercises import kinds",
        "",
        f"TITLE = {settings.title or name!r}",
        f"INTRODUCTION = {INTRODUCTION!r}",
        f"study = kinds.Study.from_json({study.as_json()!r})",
        "",
    ]
    for kind, options in settings.questions.items():
        arguments = ["study", *(f"{option}={value!r}" for option, value in options.items())]
        lines.append(f"{kind} = kinds.{kind}({', '.join(arguments)})")
    return "\n".join(lines) + "\n"
