"""The real JupyterLab, on a machine whose own Jupyter settings would get in the way."""

import json
import os
import sys
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

from tests.jupyterlab import PATIENCE, Lab, running_server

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
    with running_server(scratch, env=os.environ | {"PATH": os.defpath}) as server:
        yield server


@pytest.fixture
def lab(page, server):
    # Or the last test's tabs would reopen, and might come in front of this one's.
    for workspace in (server.folder / ".coursekit" / "workspaces").glob("*"):
        workspace.unlink()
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
def test_a_fresh_copy_shows_its_pictures_and_folds_its_answers(lab):
    lab.open("notebooks/02-softmax.ipynb")
    picture = lab.notebook.locator(".jp-RenderedImage img").first
    picture.scroll_into_view_if_needed()
    assert picture.evaluate("image => image.naturalWidth") > 300
    expect(lab.notebook.get_by_text("model not found")).to_have_count(0)

    answer = lab.notebook.locator(".jp-RenderedMarkdown details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()

    lab.set_theme("dark")
    expect(picture).to_be_visible()
