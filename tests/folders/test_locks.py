"""Two commands never write one folder at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from coursekit import CoursekitError
from coursekit.folders import Folder, locking_folders
from tests.grading.classroom import Classroom, coursekit
from tests.jupyterlab import jupyter_folders


@pytest.mark.parametrize("record", [".coursekit/copies.json", ".coursekit-grades"])
def test_a_second_command_says_that_another_is_running(tmp_path, monkeypatch, record):
    monkeypatch.setattr("coursekit.folders.locks.WAIT_SECONDS", 0.1)
    for name, value in jupyter_folders(tmp_path).items():
        monkeypatch.setenv(name, value)
    room = Classroom(tmp_path)
    room.hand_in("ann.ipynb", room.solved("ann"))
    grade = ["grade", room.folder / "hand ins", "--set", room.key, "--out"]
    command = [*(grade if "grades" in record else ["lab", "--no-start"]), room.out]
    with ThreadPoolExecutor(1) as other:
        with locking_folders():
            Folder(room.out, record)
            Folder(room.out, record)  # One command may open it twice.
            with pytest.raises(CoursekitError, match="Another coursekit command is working in"):
                other.submit(coursekit, *command).result()
            assert not room.out.exists()
        other.submit(coursekit, *command).result()
