"""A student follows "Run it yourself" on a real JupyterHub. `nox -s hub` makes the environment."""

import json
import os
import secrets
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coursekit.teaching.publish.pages.assets import shared_assets
from coursekit.teaching.publish.site.run_it_yourself import run_it_yourself
from coursekit_jupyter import WIDGET_VIEW
from tests.course.sites import serving
from tests.hosted import steps
from tests.jupyterlab import CURRENT, PATIENCE, Lab, Server, jupyter_folders, wait_until
from tests.lessons.course import ROOT

HUB = Path(os.environ["COURSEKIT_HUB"])  # the folder of its programs
PROXY = os.environ["COURSEKIT_HUB_PROXY"]
PASSWORD = secrets.token_hex()
# Where each front end lists files, and where it shows a notebook.
FRONT_ENDS = {"JupyterLab": ("lab", "lab/tree"), "Notebook 7": ("tree", "notebooks")}


def settings(address, homes, first_page):
    exposed = [f"--{app}.expose_app_in_browser=True" for app in ("LabApp", "JupyterNotebookApp")]
    return {
        "JupyterHub": {
            "bind_url": address,
            "hub_bind_url": f"http://127.0.0.1:{steps.free_port()}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {
            "command": [PROXY],
            "api_url": f"http://127.0.0.1:{steps.free_port()}",
        },
        "DummyAuthenticator": {"allow_all": True, "password": PASSWORD},
        "SimpleLocalProcessSpawner": {
            "home_dir_template": str(homes / "{username}"),
            "ip": "127.0.0.1",
            "cmd": [str(HUB / "jupyterhub-singleuser")],
            "args": ["--allow-root", *exposed, *steps.OFFLINE],
            "default_url": f"/{first_page}",
            "env_keep": list(os.environ.keys() - {"PYTHONPATH"}),  # for pip's settings
            "http_timeout": PATIENCE,
        },
    }


def answers(hub):
    with suppress(OSError):
        return hub.ask("hub/api/", token=False)


@pytest.fixture(params=FRONT_ENDS)
def front_end(request):
    return FRONT_ENDS[request.param]


@pytest.fixture
def hub(front_end, tmp_path):
    """A hub that has never had coursekit, or the widgets that it needs."""
    ours = ["coursekit", "anywidget", "ipywidgets", "jupyterlab_widgets"]
    subprocess.run(
        [HUB / "python", "-m", "pip", "uninstall", "--yes", "--quiet", *ours], check=True
    )
    hub = Server(f"http://127.0.0.1:{steps.free_port()}/", "", tmp_path / "homes")
    config = tmp_path / "hub.json"
    config.write_text(json.dumps(settings(hub.url, hub.folder, front_end[0])), encoding="utf-8")
    command = [HUB / "jupyterhub", f"--config={config}"]
    env = os.environ | jupyter_folders(tmp_path)
    with subprocess.Popen(command, cwd=tmp_path, env=env) as process:
        try:
            wait_until(lambda: process.poll() is not None or answers(hub))
            yield hub
        finally:
            process.terminate()  # It stops its proxy and its users' servers.


@pytest.fixture
def set_up_cell(page, tmp_path):
    """As the site shows it, while the site is served."""
    for name, content in (shared_assets() | run_it_yourself()).items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_bytes(content)
    with serving(tmp_path / "site") as site:
        page.goto(f"{site}run-it-yourself.html")
        page.get_by_label("I have uploaded the wheel").uncheck()
        yield page.locator("#cell").inner_text()


def upload(lab, files_page, file):
    lab.page.goto(f"{lab.server.url}{files_page}?reset")
    with lab.page.expect_file_chooser() as chooser:
        lab.page.locator("[data-jp-item-name=uploader]").click()
    chooser.value.set_files(file)
    expect(lab.page.locator(".jp-DirListing-content")).to_contain_text(file.name)


def run_at_the_top(lab, source):
    lab.page.evaluate(f"{CURRENT}.content.activeCellIndex = 0")
    lab.command("notebook:insert-cell-above")
    lab.run_cell(0, source)


def stop_and_start(lab, hub):
    lab.page.goto(f"{hub.url}hub/home")
    lab.page.get_by_role("button", name="Stop My Server").click()
    lab.page.get_by_role("button", name="Start My Server").click()
    lab.page.wait_for_url(f"{lab.server.url}**")


def test_a_students_week(hub, front_end, set_up_cell, page, tmp_path):
    files_page, route = front_end
    lab = Lab(page, Server(f"{hub.url}user/ab123/", "", hub.folder / "ab123"))
    lesson, exercises = tmp_path / "lesson.ipynb", tmp_path / "set.ipynb"
    shutil.copy(ROOT / "notebooks/02-softmax.ipynb", lesson)
    shutil.copy(ROOT / "exercises/02-softmax.ipynb", exercises)
    requests = []
    page.on("request", lambda each: requests.append(each.url))

    page.goto(hub.url)
    page.get_by_label("Username").fill("ab123")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{lab.server.url}**")
    for file in (lesson, exercises):
        upload(lab, files_page, file)

    steps.visit(lab, route, lesson.name)
    run_at_the_top(lab, set_up_cell)
    lab.save()
    stop_and_start(lab, hub)

    steps.visit(lab, route, lesson.name)
    steps.move_the_explorer(lab)
    assert WIDGET_VIEW not in lab.save().read_text(encoding="utf-8")
    steps.visit(lab, route, exercises.name)
    run_at_the_top(lab, set_up_cell)
    steps.answer_a_question(lab)
    lab.save()
    stop_and_start(lab, hub)

    steps.visit(lab, route, exercises.name)
    expect(lab.notebook).to_contain_text(steps.FULL_MARKS)
    steps.run_all_with_no_kernel(lab)
    lab.save()
    steps.visit(lab, route, exercises.name)
    with page.expect_download() as download:
        lab.command("docmanager:download")
    download.value.save_as(tmp_path / "hand-in.ipynb")
    steps.expect_its_marks(tmp_path / "hand-in.ipynb", tmp_path / "marks")
    assert [url for url in requests if not url.startswith((hub.url, "blob:", "data:"))] == []
