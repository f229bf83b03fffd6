"""`python -m coursekit`, for when the `coursekit` command is not on the PATH."""

from coursekit.cli import main

if __name__ == "__main__":
    main()
