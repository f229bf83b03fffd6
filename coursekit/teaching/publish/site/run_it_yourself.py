"""The page that tells a student how to run the notebooks, and the wheel that it offers."""

from coursekit.folders import Files
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.site.wheel import wheel, wheel_name

# All that lessons and exercises import. With no versions named, pip replaces none of a host's own.
NEEDED = ("anywidget", "formulaic", "ipywidgets", "matplotlib", "numpy", "pandas", "scipy", "tqdm")


def run_it_yourself() -> Files:
    page = render("run-it-yourself.html", wheel=wheel_name(), needed=NEEDED)
    return {"run-it-yourself.html": page.encode(), wheel_name(): wheel()}
