#!/usr/bin/env bash
# Gradescope runs this once, to build its image. coursekit itself is in the bundle.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"

if ! python3 -m venv installer; then
    apt-get update
    apt-get install --yes python3-venv
    python3 -m venv --clear installer
fi
# The image's own Python may be too old, so uv provides the one that the bundle was made with.
installer/bin/pip install uv
installer/bin/uv venv --python "$(cat source/python-version)" venv
installer/bin/uv pip install --python venv/bin/python --compile-bytecode -r source/requirements.txt
