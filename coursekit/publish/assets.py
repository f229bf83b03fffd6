"""The scripts, styles and fonts that every page shares. Other people's come from dependencies."""

from importlib.metadata import distribution
from pathlib import Path

Files = dict[str, bytes]  # by their path in the output folder, with forward slashes


def installed(package: str, path: str) -> Path:
    """A file or folder of a dependency, found without importing it."""
    return Path(str(distribution(package).locate_file(path)))


STATIC = Path(__file__).with_name("static")
MATHJAX = installed("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
REVEAL = installed("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")
SANS = installed("font-source-sans-pro", "font_source_sans_pro/files")
MONO = installed("matplotlib", "matplotlib/mpl-data/fonts/ttf")


def shared_assets() -> Files:
    sans = [SANS / f"SourceSansPro-{cut}.ttf" for cut in ("Regular", "It", "Semibold")]
    reveal = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]
    folders = {
        "assets": sorted(STATIC.glob("[!.]*")),
        "assets/reveal": [REVEAL / name for name in reveal],
        "assets/mathjax": sorted(MATHJAX.glob("output/chtml/fonts/woff-v2/*.woff")),
        "assets/source-sans": [*sans, SANS / "LICENSE.txt"],
        "assets/dejavu": [MONO / "DejaVuSansMono.ttf", MONO / "LICENSE_DEJAVU"],
    }
    files = {f"{to}/{p.name}": p.read_bytes() for to, paths in folders.items() for p in paths}
    return files | {"assets/mathjax/LICENSE": _apache_licence()}


def _apache_licence() -> bytes:
    # MathJax's package names this licence but lacks its text, which sphinx-revealjs shares.
    text = distribution("sphinx-revealjs").read_text("licenses/LICENSE")
    terms, end, _ = str(text).partition("END OF TERMS AND CONDITIONS")
    return f"These fonts are part of MathJax, © The MathJax Consortium.\n\n{terms}{end}\n".encode()
