"""How every command writes its files: all or none, and never over the user's changes."""

from coursekit.folders.folder import Files, Folder, Stale
from coursekit.folders.locks import locking_folders
from coursekit.folders.privacy import SITE_RECORD, require_private, require_public
from coursekit.folders.record import SHARED

__all__ = [
    "SHARED",
    "SITE_RECORD",
    "Files",
    "Folder",
    "Stale",
    "locking_folders",
    "require_private",
    "require_public",
]
