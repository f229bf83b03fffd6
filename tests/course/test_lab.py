"""The real JupyterLab, on a machine whose own Jupyter settings would get in the way."""

import json
import os
import re
import shutil
import sys
from urllib.error import HTTPError

import matplotlib
import nbformat
import pytest
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from coursekit.course.copies import WorkingCopies, shipped_files
from coursekit.course.shipped import shipped_course
from tests.jupyterlab import CURRENT, PATIENCE, Lab, running_server, wait_until
from tests.publish.courses import text, write_lesson

WAIT = {"timeout": PATIENCE * 1000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lab")
    foreign = {"argv": ["no-such-python"], "display_name": "Another", "language": "python"}
    for name, settings in {
        "jupyter-data/kernels/python3/kernel.json": foreign,
        "jupyter-config/jupyter_server_config.json": {"IdentityProvider": {"token": ""}},
    }.items():
        (scratch / name).parent.mkdir(parents=True)
        (scratch / name).write_text(json.dumps(settings), encoding="utf-8")
    bare = {"PATH": os.defpath, "HOME": str(scratch), "SHELL": shutil.which("bash") or "sh"}
    fonts = {"MPLCONFIGDIR": matplotlib.get_cachedir()}
    with running_server(scratch, env=os.environ | bare | fonts) as server:
        yield server


@pytest.fixture
def lab(page, server):
    return Lab(page, server)


def test_authentication_is_on(server):
    assert server.ask("api/contents/notebooks")["content"]
    with pytest.raises(HTTPError, match="403"):
        server.ask("api/contents/notebooks", token=False)


@pytest.mark.browser
def test_news_and_the_extension_index_are_off(lab):
    lab.page.goto(f"{lab.server.url}lab?token={lab.server.token}")
    settings = json.loads(lab.page.locator("#jupyter-config-data").text_content())
    assert settings["news"] == {"disabled": True}
    assert not settings["extensionManager"]["can_install"]
    notices = lab.server.ask("lab/api/settings/@jupyterlab/apputils-extension:notification")
    assert notices["schema"]["properties"]["checkForUpdates"]["default"] is False


@pytest.mark.browser
def test_it_opens_at_the_contents_and_asks_nothing_of_the_outside(lab):
    requests = []
    lab.page.on("request", lambda request: requests.append(request.url))
    shutil.rmtree(lab.folder / ".coursekit" / "workspaces", ignore_errors=True)  # a first visit
    lab.page.goto(f"{lab.server.url}?token={lab.server.token}")
    expect(lab.page.locator(".lm-TabBar-tab.jp-mod-current")).to_have_text(
        "00-contents.ipynb", **WAIT
    )
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    lab.notebook.locator('a[href*="02-softmax"]').first.click()
    lab.notebook.locator("h1", has_text="softmax").wait_for()
    lab.notebook.locator("mjx-container:visible").first.wait_for()
    assert [url for url in requests if not url.startswith((lab.server.url, "data:", "blob:"))] == []
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)


@pytest.mark.browser
def test_the_kernel_is_this_python(lab):
    lab.open(lab.add(["import sys; print(sys.prefix)"]))
    assert lab.run_cell(0).locator(".jp-OutputArea-output").inner_text().strip() == sys.prefix


@pytest.mark.browser
@pytest.mark.weekly
def test_a_fresh_copy_shows_its_pictures_and_folds_its_answers(lab):
    lab.open("notebooks/02-softmax.ipynb")
    picture = lab.notebook.locator(".jp-OutputArea img").first
    picture.scroll_into_view_if_needed()
    assert picture.evaluate("image => image.naturalWidth") > 300
    expect(lab.notebook.get_by_text("model not found")).to_have_count(0)

    answer = lab.notebook.locator(".jp-RenderedMarkdown details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()

    lab.set_theme("dark")
    expect(picture).to_be_visible()


@pytest.mark.browser
def test_a_saved_lesson_shows_its_pictures_on_the_second_day(lab):
    name = lab.add(["import coursekit as ck\nck.explore.softmax()"], "notebooks/monday.ipynb")
    lab.open(name)
    lab.run_cell(0).get_by_role("slider").first.wait_for()
    assert "widget-view" not in lab.save().read_text(encoding="utf-8")
    # Release 0.1 saved the widget too, as any other Jupyter server does.
    elsewhere = nbformat.reads(lab.page.evaluate(f"{CURRENT}.context.model.toString()"), 4)
    assert "widget-view" in nbformat.writes(elsewhere)
    lab.add(elsewhere, "notebooks/trusted.ipynb")
    notary = NotebookNotary(data_dir=str(lab.folder.with_name("jupyter-data")))
    notary.sign(nbformat.read(lab.folder / "notebooks/trusted.ipynb", 4))
    elsewhere.cells[0].source += "  # from a classmate"
    lab.add(elsewhere, "notebooks/untrusted.ipynb")

    for session in lab.server.ask("api/sessions"):
        lab.server.ask(f"api/sessions/{session['id']}", "DELETE")
    lab.open(name)
    for each in ("notebooks/trusted.ipynb", "notebooks/untrusted.ipynb", name):
        lab.switch_to(each)
        tab = lab.page.get_by_role("tabpanel", name=each.removeprefix("notebooks/"), exact=True)
        expect(tab.locator(".jp-OutputArea img")).to_be_visible(**WAIT)
        expect(tab.get_by_text("widget")).to_have_count(0)
        trusted = lab.page.evaluate(f"{CURRENT}.content.activeCell.model.trusted")
        assert bool(trusted) == ("untrusted" not in each)
    lab.run_cell(0)
    tab.get_by_role("slider").first.wait_for()


@pytest.mark.browser
@pytest.mark.weekly
def test_a_page_that_was_only_autosaved_is_upgraded(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    name, work = "notebooks/00-contents.ipynb", tmp_path / "work"
    lab.open(name)
    lab.page.wait_for_function(f"{CURRENT}.context.model.metadata.language_info.version")
    assert lab.save().read_bytes() != (shipped_course() / name).read_bytes()
    shutil.copytree(lab.folder, work)
    newer = write_lesson(tmp_path / "release", "00-contents", text("Newer"))
    copies = WorkingCopies(shipped_files(tmp_path / "release"), work)
    assert "You had not changed it" in copies.update()[0]
    copies.save()
    assert (work / name).read_bytes() == newer.read_bytes()


@pytest.mark.browser
@pytest.mark.skipif(os.name == "nt", reason="The line that it types is for a Unix shell.")
@pytest.mark.weekly
def test_the_contents_pages_command_works_in_jupyterlabs_terminal(lab):
    contents = (lab.folder / "notebooks/00-contents.ipynb").read_text(encoding="utf-8")
    (command,) = re.findall(r"`(coursekit lab .*?)`", contents)
    lab.open(lab.add(["mine = 1"], "exercises/02-softmax.ipynb"))
    lab.command("terminal:create-new")
    lab.page.locator(".jp-Terminal .xterm-screen").click()
    lab.page.keyboard.type(f"cd /; {command}; echo $? > '{lab.folder}/status'\n")
    wait_until(lambda: (lab.folder / "status").is_file() and (lab.folder / "status").read_bytes())
    assert (lab.folder / "status").read_bytes() == b"0\n"
    assert (lab.folder / "exercises/02-softmax-fresh-1.ipynb").is_file()
