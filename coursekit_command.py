"""Starts the `coursekit` command.

This lies outside the package, whose import takes a second, so that Ctrl+C is one line even then.
"""

import gc
import os
import signal


def main() -> None:
    signal.signal(signal.SIGINT, _stop)
    # A command keeps nearly all that it makes, so looking for garbage often is wasted work.
    gc.set_threshold(100_000)
    from coursekit import cli

    cli.main()


def _stop(*_: object) -> None:
    # An exception would be caught, or reported as another, by the library that is being imported.
    os.write(2, b"\ncoursekit: Stopped.\n")
    os._exit(130)


if __name__ == "__main__":
    main()
