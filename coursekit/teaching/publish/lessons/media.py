"""The pictures and files that a lesson refers to, gathered so that no page needs the network."""

import hashlib
import mimetypes
from base64 import b64decode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from coursekit.errors import CoursekitError
from coursekit.exercises.sets import KEY
from coursekit.folders import Files
from coursekit.teaching.publish.site.downloads import exercise_download, is_copy_of_answers
from coursekit.teaching.publish.syllabus.course import Course, key_beside

Attachments = Mapping[str, Mapping[str, str]]


class Media:
    """What one lesson brings with it. `remarks` collects whatever had to be left out."""

    def __init__(self, course: Course, notebook: Path) -> None:
        self.course = course
        self.notebook = notebook
        self.files: Files = {}
        self.remarks: list[str] = []
        self.missing_notebooks: set[str] = set()
        self.linked_sets: set[str] = set()  # Those that have no lesson of their own name.

    def keep(self, content: bytes, suffix: str) -> str:
        """Add a file, and return its address. Named by content, it is never stale in a cache."""
        name = hashlib.sha256(content).hexdigest()[:12] + suffix
        path = f"assets/lessons/{self.notebook.stem}/{name}"
        self.files[path] = content
        return f"../{quote(path)}"

    def gather(self, soup: BeautifulSoup, attachments: Attachments) -> None:
        """Point each picture and link at its published copy."""
        for link in soup.select("a[href]"):
            self._link(link)
        for tag in soup.select("[src], link[href]"):
            address = str(tag.get("src") or tag.get("href") or "")
            if urlsplit(address).netloc:
                self.remarks.append(f"shows {address}, which needs the network. It is now a link.")
                link = soup.new_tag("a", href=address, string=str(tag.get("alt") or address))
                tag.replace_with(link)
            elif tag.has_attr("src") and not address.startswith("data:"):
                tag["src"] = self._picture(unquote(address), attachments)

    def _picture(self, name: str, attachments: Attachments) -> str:
        for kind, encoded in attachments.get(name.removeprefix("attachment:"), {}).items():
            content = encoded.encode() if encoded.startswith("<") else b64decode(encoded)
            return self.keep(content, mimetypes.MimeTypes().guess_extension(kind) or "")
        path = self.notebook.parent / name
        if not path.is_file():
            raise CoursekitError(f"shows {name}, which is not there. Put it beside the lesson.")
        self._downloads(path.resolve())  # A student's copy of the notebook needs it too.
        return self.keep(path.read_bytes(), path.suffix)

    def _link(self, link: Tag) -> None:
        """Name the link's target in `data-to`. It gets an address once the site is known."""
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            return
        del link["href"]
        target = (self.notebook.parent / unquote(address.path)).resolve()
        pages = {page.resolve(): page.stem for page in self.course.pages}
        set_name = self.course.set_at(target)
        if target in pages:
            fragment = f"#{address.fragment}" if address.fragment else ""
            link["data-to"] = quote(f"lessons/{pages[target]}.html") + fragment
        elif set_name:
            link.attrs |= {"data-to": quote(f"exercises/{set_name}.ipynb"), "download": ""}
        elif self.course.leaves_out(target) or (target.suffix == ".ipynb" and not target.exists()):
            self.missing_notebooks.add(target.name)
        else:
            self._link_to_file(link, target, address.path)

    def _link_to_file(self, link: Tag, target: Path, as_written: str) -> None:
        names = self._downloads(target)
        if names is None:
            self.remarks.append(f"links to {as_written}, which is missing or private: left out.")
        elif names:
            link.attrs |= {"data-to": quote(names[0]), "download": ""}
            if names[1:]:
                link.insert_after(BeautifulSoup(_links_to(names[1:]), "html.parser"))

    def _downloads(self, target: Path) -> list[str] | None:
        """Publish a file, and any that must go with it. None if it may not be."""
        if not (target.is_file() and target.is_relative_to(self.course.folder)):
            return None
        path = target.relative_to(self.course.folder)
        top = path.parts[0]
        if "solutions" in path.parts or top.startswith(".") or path.name.endswith(KEY):
            return None
        is_solved = top != "exercises" and key_beside(target) is not None
        if path.suffix == ".ipynb" and (is_solved or self.course.leaves_out(target)):
            return None
        if (top != "exercises" or path.suffix != ".ipynb") and is_copy_of_answers(target):
            return None
        if top == "exercises" and path.suffix == ".ipynb":
            stem = path.relative_to(top).with_suffix("").as_posix()
            if stem in (page.stem for page in self.course.pages):
                return [path.as_posix()]  # It is published when its own lesson is.
            files, remarks = exercise_download(self.course.folder, stem)
            self.linked_sets.add(stem)
            self.remarks += [f"links to a set. {remark}" for remark in remarks]
        else:
            name = path.as_posix() if top == "notebooks" else f"files/{path.as_posix()}"
            files = {name: target.read_bytes()}
        self.files |= files
        return list(files)


def _links_to(names: list[str]) -> str:
    links = (f'<a data-to="{quote(n)}" download>{escape(Path(n).name)}</a>' for n in names)
    return f" (with {', '.join(links)})"
