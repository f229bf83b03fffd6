"""What a hand-in can see when it is rerun: Python, its libraries, and an empty scratch folder."""

import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import coursekit
from coursekit.errors import CoursekitError

MB = 2**20
SCRATCH = "/scratch"
SCRATCH_SIZE = 100 * MB
PACKAGE = Path(coursekit.__file__).resolve().parent
PYTHON = Path(sys.executable).resolve()
SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64", "/usr/share/zoneinfo"),
    *("/etc/alternatives", "/etc/ld.so.cache"),
)
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--new-session", "--die-with-parent", "--clearenv", "--hostname", "sandbox"),
    # Nothing inside can kill process 1, and everything inside ends when it does.
    "--as-pid-1",
)
WAY_OUT = (
    "Use Linux (WSL 2 or a virtual machine will do) with bubblewrap 0.8 or later "
    "(`sudo apt install bubblewrap`) and unprivileged user namespaces allowed. Or grade without "
    "--rerun, and ask the students who are flagged to run all cells, save, and hand in again."
)


@dataclass(frozen=True)
class Sandbox:
    """A bubblewrap sandbox, which starts from an empty file system."""

    shared: Mapping[str, Path] = field(default_factory=dict)
    """Shown read-only in the scratch folder, under these names: a set's data files."""
    private: Sequence[Path] = ()
    """Covered up even if they lie among Python's own folders."""

    def python(self, *arguments: str) -> list[str]:
        """The command that runs Python inside."""
        bubblewrap = shutil.which("bwrap")
        if bubblewrap is None:
            raise CoursekitError(f"--rerun needs a sandbox, and bubblewrap is missing. {WAY_OUT}")
        command = [bubblewrap, *ISOLATION, "--proc", "/proc", "--dev", "/dev"]
        for folder in (SCRATCH, "/dev/shm"):
            command += ["--size", str(SCRATCH_SIZE), "--tmpfs", folder]
        command += self._mounts()
        for name, path in self.shared.items():
            command += ["--ro-bind", str(path.resolve()), f"{SCRATCH}/{name}"]
        for folder in ("/proc", "/dev", "/"):
            command += ["--remount-ro", folder]
        for name, value in _environment().items():
            command += ["--setenv", name, value]
        return [*command, "--chdir", SCRATCH, str(PYTHON), *arguments]

    def require_working(self) -> None:
        """Refuse unless Python starts inside. Nothing is ever rerun without a sandbox."""
        trial = subprocess.run(self.python("-c", "pass"), capture_output=True, env={})
        if trial.returncode:
            cause = trial.stderr.decode("utf-8", "replace").strip()
            raise CoursekitError(f"--rerun can't make its sandbox ({cause}). {WAY_OUT}")

    def _mounts(self) -> list[str]:
        shown = _needed_by_python()
        private = {path.resolve() for path in self.private}
        # A folder can be shown under two names, as /lib and /usr/lib often are.
        covered = {
            folder / path.relative_to(folder.resolve())
            for path in private
            for folder in shown
            if folder.resolve() in path.parents and path.exists()
        }
        mounts: list[str] = []
        for path in sorted(shown | covered):  # parents first, so that the deeper mount wins
            if path in shown:
                mounts += ["--ro-bind", str(path), str(path)]
            elif path.is_dir():
                mounts += ["--tmpfs", str(path)]
            else:
                mounts += ["--ro-bind", "/dev/null", str(path)]
        for path in covered - shown:
            mounts += ["--remount-ro", str(path)] * path.is_dir()
        return mounts


def libraries() -> list[Path]:
    """The folders of installed packages."""
    folders = (Path(entry) for entry in sys.path)
    return [path.resolve() for path in folders if path.name in ("site-packages", "dist-packages")]


def _needed_by_python() -> set[Path]:
    """Never a whole virtual environment or checkout: either may be the lecturer's own folder."""
    home = Path(sys.base_prefix).resolve()
    paths = {*map(Path, SYSTEM), PYTHON, home / "lib", home / "lib64", *libraries(), PACKAGE}
    return {path for path in paths if path.exists()}


def _environment() -> dict[str, str]:
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": SCRATCH,
        "TMPDIR": SCRATCH,
        "LANG": "C.UTF-8",
        "PYTHONPATH": ":".join(map(str, [PACKAGE.parent, *libraries()])),
        # The hand-ins already run side by side.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
