"""Running a hand-in again, in a sandbox, for the answers that its file did not save."""
