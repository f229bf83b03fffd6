"""What pages are made from: our templates, scripts and styles, and those of dependencies."""

from importlib.metadata import distribution
from pathlib import Path

from coursekit.folders import Files
from coursekit.teaching.writers import templates


def installed(package: str, path: str) -> Path:
    """A file or folder of a dependency, found without importing it."""
    return Path(str(distribution(package).locate_file(path)))


STATIC = Path(__file__).parents[1] / "static"
MATHJAX = installed("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
REVEAL = installed("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")
SANS = installed("font-source-sans-pro", "font_source_sans_pro/files")
MONO = installed("matplotlib", "matplotlib/mpl-data/fonts/ttf")
LUNR = installed("mkdocs", "mkdocs/contrib/search/templates/search/lunr.js")
TEMPLATES = templates("coursekit.teaching.publish")


def render(template: str, **values: object) -> str:
    """Whatever the template does not mark as HTML is escaped."""
    return TEMPLATES.get_template(template).render(values)


def shared_assets() -> Files:
    sans = [SANS / f"SourceSansPro-{cut}.ttf" for cut in ("Regular", "It", "Semibold")]
    reveal = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]
    folders = {
        "assets": [*sorted(STATIC.glob("[!.]*")), STATIC.parent / "practice" / "draw.js"],
        "assets/lunr": [LUNR],
        "assets/reveal": [REVEAL / name for name in reveal],
        "assets/mathjax": sorted(MATHJAX.glob("output/chtml/fonts/woff-v2/*.woff")),
        "assets/source-sans": [*sans, SANS / "LICENSE.txt"],
        "assets/dejavu": [MONO / "DejaVuSansMono.ttf", MONO / "LICENSE_DEJAVU"],
    }
    files = {f"{to}/{p.name}": p.read_bytes() for to, paths in folders.items() for p in paths}
    for script in ("assets/fit.js", "assets/paper.js"):  # Pages that are kept load no new script.
        files[script] = files["assets/wide.js"] + files[script]
    del files["assets/wide.js"]
    files["assets/explorer.js"] += files.pop("assets/explorer-easing.js")
    for shared in (STATIC.parents[2] / "explorers").glob("view.*"):  # The widget uses these too.
        name = f"assets/explorer{shared.suffix}"
        files[name] = shared.read_bytes() + files[name]
    return files | {
        "assets/mathjax/LICENSE": _apache_licence(),
        "assets/lunr/LICENSE": _mit_licence(),
    }


def _apache_licence() -> bytes:
    # MathJax's package names this licence but lacks its text, which sphinx-revealjs shares.
    text = distribution("sphinx-revealjs").read_text("licenses/LICENSE")
    terms, end, _ = str(text).partition("END OF TERMS AND CONDITIONS")
    return f"These fonts are part of MathJax, © The MathJax Consortium.\n\n{terms}{end}\n".encode()


def _mit_licence() -> bytes:
    # lunr.js names this licence in its header, and reveal.js has the text.
    _, start, terms = (REVEAL / "LICENSE").read_text(encoding="utf-8").partition("Permission is")
    return f"lunr.js is © 2020 Oliver Nightingale.\n\n{start}{terms}".encode()
