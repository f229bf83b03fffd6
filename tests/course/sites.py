"""A tiny module, published in a moment, and fetched as a student fetches it.

course = write_module(tmp_path / "course", 'lessons = [3, 1]\\nhomework = ["quiz/quiz"]')
publish_quickly(course, site, "odds", "quiz")
with serving(site) as address:
    fetch(tmp_path / "student", address)
"""

from contextlib import contextmanager, nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from unittest.mock import patch

from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.teaching.publish import build as building
from coursekit.teaching.publish.syllabus.finding import find_course
from tests.publish.courses import text, write_lesson

LESSONS = {
    "00-contents": ["# Tiny\n\nA tiny course."],
    "01-odds": ["# Lesson 1. Odds", "## Bets\n\nSee [lesson 3](03-tests.ipynb).", "Try it."],
    "02-logits": ["# Lesson 2. Logits", "As in lesson 1."],
    "03-tests": ["# Lesson 3. Tests", "Lessons 1 to 2 lead here, with [the data](votes.csv)."],
}


def write_module(course, settings=""):
    """Three lessons that need no kernel. With `settings` of None, there is no course.toml."""
    for stem, cells in LESSONS.items():
        write_lesson(course, stem, *map(text, cells))
    (course / "notebooks" / "votes.csv").write_bytes(b"vote\nyes\n")
    if settings is not None:
        write_syllabus(course, settings)
    return course


def write_syllabus(course, settings, title="STAT 302"):
    (course / "course.toml").write_text(f'title = "{title}"\n{settings}\n', encoding="utf-8")


def publish_quickly(course, site, *names, lecturer=None, is_open=False, remove=()):
    """`coursekit publish`, less the browser, maths, assets and wheel. Returns its remarks."""
    mathjax = SimpleNamespace(eval=str, call=lambda *_: {"html": ""})
    with (
        patch("coursekit.teaching.publish.lessons.lesson.MiniRacer", lambda: nullcontext(mathjax)),
        patch.object(building, "print_pages", lambda *_: {}),
        patch.object(building, "shared_assets", lambda *_: {}),
        patch("coursekit.teaching.publish.site.run_it_yourself.wheel", bytes),
    ):
        names = [*map(str, names)]
        found = find_course(course, names, is_open, may_be_empty=bool(remove))
        return building.build(found, names, site, lecturer, pdf=False, remove=remove)


def fetch(folder, site=None, *options):
    """`coursekit lab`, short of starting JupyterLab. Returns what it said."""
    arguments = ["lab", folder, "--no-start", *(["--from", site] if site else []), *options]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, host=Host):
    """The address of a folder on a web server of our own, with a final slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(host, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            with patch.dict("os.environ", no_proxy="127.0.0.1"):
                yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
