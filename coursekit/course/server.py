"""JupyterLab, set up for the course."""

import os
import secrets
import signal
import sysconfig
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from coursekit.course.kernel import ENCRYPTION, KERNEL_FOLDERS
from coursekit.course.stills import StillPictures
from coursekit_jupyter import before_saving

OFFLINE = {
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}


def serve(folder: Path, first_page: Path | None, port: int, browser: bool) -> None:
    """Run JupyterLab on a folder until the user stops it."""
    page = f"/tree/{quote(first_page.relative_to(folder).as_posix())}" if first_page else ""
    settings = OFFLINE | {
        "LabApp.app_settings_dir": Path(__file__).with_name("settings"),
        "LabApp.default_url": f"/lab{page}",
        # Or the tabs that were open in some other project would be looked for here.
        "LabApp.workspaces_dir": folder / ".coursekit" / "workspaces",
        "LabApp.open_browser": browser,
        "ServerApp.open_browser": browser,
        "ServerApp.root_dir": folder,
        "ServerApp.ip": "localhost",
        "ServerApp.port": port,
        "ServerApp.allow_root": True,  # the only user that many containers have
        "ServerApp.contents_manager_class": f"{StillPictures.__module__}.{StillPictures.__name__}",
        "MappingKernelManager.transport_encryption": ENCRYPTION,
        "Application.log_level": "WARN",
    }
    # So that `coursekit` is found in JupyterLab's terminals. A login shell would reset the PATH.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name != "nt":
        settings["ServerApp.terminado_settings"] = {"shell_command": [os.getenv("SHELL") or "sh"]}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Jupyter stops its own kernels.
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.kernel_spec_manager.kernel_dirs = KERNEL_FOLDERS
    extension = server.extension_manager.extensions.get("coursekit_jupyter")
    if not (extension and extension.enabled):  # switched off in the user's own Jupyter settings
        server.contents_manager.register_pre_save_hook(before_saving)
    identity = server.identity_provider
    if not identity.auth_enabled:  # switched off in the user's own Jupyter settings
        identity.token, identity.token_generated = secrets.token_hex(24), True
    server.start()
