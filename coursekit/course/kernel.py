"""The one kernel that the course runs on."""

import zmq

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# Unencrypted, a kernel's output can be read by the machine's other users.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"
# Jupyter then offers only the Python that coursekit is installed in. A `python3` kernel that the
# user installed earlier would otherwise come first, and lack coursekit.
KERNEL_FOLDERS: list[str] = []
