"""The rules of docs/contributing/writing-lessons.md. Each yields what to mend in a cell."""

import ast
import re
import sys

from coursekit.course.files import OWN_PROGRESS
from coursekit.teaching.publish.lessons.lesson import for_the_web
from coursekit_jupyter import WIDGET_VIEW

SLIDE_TYPES = ("slide", "fragment", "", "skip")
LIBRARIES = {"coursekit", "matplotlib", "numpy", "pandas", "scipy"}
UNCHECKED = re.compile(r"nbval[-_](skip|ignore)|PYTEST_VALIDATE_IGNORE", re.IGNORECASE)
FOLDING = re.compile(r"<details>\s*<summary>.+?</summary>\n\n.+?\n\n(> )?</details>", re.DOTALL)
# Tables have cells too, so "cell" alone proves nothing.
NEEDS_A_KERNEL = re.compile(
    r"""shift\+enter | ctrl\+s | run\ all | jupyter | \bkernel | toolbar | ▸ | \bnotebook
    | \b(run|rerun|edit|add)\ (\w+\ ){0,2}cells?\b
    | \b(this|next|new)\ cell\b | \bcell\ (above|below)
    | \b(re-?)?run\ (it(?!\ yourself)|this|them)\b | \b(run|try|print)\ ` | replace\ each""",
    re.IGNORECASE | re.VERBOSE,
)


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def is_marked_for_slides(cell):
    if slide_type(cell) == "-":
        yield 'jupyterlab-deck hides the slide type "-": `coursekit refresh` makes it ""'
    elif slide_type(cell) not in SLIDE_TYPES:
        yield f"set metadata.slideshow.slide_type to one of {SLIDE_TYPES}"
    if slide_type(cell) == "slide":
        if cell.cell_type != "markdown" or not re.match(r"#{1,3} ", cell.source):
            yield "a `slide` cell is Markdown that starts with a #, ## or ### heading"
        notes = cell.metadata.get("notes")
        if not (isinstance(notes, str) and notes.strip()):
            yield "put the speaker's notes, a string, in metadata.notes"


def has_clean_outputs(cell):
    is_for_its_reader = OWN_PROGRESS in cell.metadata.get("tags", [])
    if cell.cell_type == "code" and cell.execution_count is None and not is_for_its_reader:
        yield "it is empty or has not been run: delete it, or run `coursekit refresh`"
    if UNCHECKED.search(cell.source + str(cell.metadata.get("tags"))):
        yield "nbval must check every cell: seed or round the output instead"
    for output in cell.get("outputs", []):
        if output.output_type == "error" or output.get("name") == "stderr":
            yield "it shows an error or a warning: mend the cause, or catch it and print it"
        if WIDGET_VIEW in output.get("data", {}):
            yield "it was saved with a live widget: run `coursekit refresh`"


def describes_its_figures(cell):
    for output in cell.get("outputs", []):
        shown = output.get("data", {})
        if "image/png" in shown and shown.get("text/plain", "").startswith("<Figure"):
            if not cell.metadata.get("alt"):
                yield "describe its figure in metadata.alt"
            elif output.metadata.get("image/png", {}).get("alt") != cell.metadata.alt:
                yield "its figure lacks the text in metadata.alt: run `coursekit refresh`"
    if cell.cell_type == "markdown" and "![](" in cell.source:
        yield "describe its image between the square brackets"


def has_sound_markdown(cell):
    if cell.cell_type != "markdown":
        return
    if cell.source.count("<details") != len(FOLDING.findall(cell.source)):
        yield "fold as <details><summary>…</summary>, blank line, text, blank line, </details>"
    if cell.source.count("$$") % 2:
        yield "a $$ is not closed"
    if re.search(r"[\x00-\x09\x0b-\x1f]", cell.source):
        yield r"it holds a tab or a control character: was \t, \b, \a or \f meant as LaTeX?"


def makes_sense_on_the_web(cell):
    shown = for_the_web(cell)
    words = [shown.source]
    for output in shown.get("outputs", []):
        words += [output.get("text", ""), output.get("data", {}).get("text/plain", "")]
    for found in NEEDS_A_KERNEL.finditer("\n".join(words)):
        yield f"{found[0]!r} is for a notebook: reword it, or tag the cell notebook-only"


def imports_only_the_course_libraries(cell):
    if cell.cell_type != "code":
        return
    modules = set()
    for node in ast.walk(ast.parse(re.sub(r"(?m)^%.*", "", cell.source))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module.partition(".")[0])
    for module in sorted(modules - LIBRARIES - sys.stdlib_module_names):
        yield f"students may not have {module}: show the call as text, and check it in a test"
