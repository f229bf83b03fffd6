"""The reader's refusals that a caller may want to answer, or to word in its own terms."""

from coursekit.errors import CoursekitError, listing, suggestion


class UnclearEncoding(CoursekitError):
    """A text file whose letters depend on its encoding.

    `readings` gives, for each encoding that fits and the likeliest first, some of the file's
    words as it reads them. `cause` is the message without its advice.
    """

    cause = "Its accented letters could be read in several ways."

    def __init__(self, readings: dict[str, str]) -> None:
        self.readings = readings
        advice = "Pass the encoding that reads right or, if none does, save it as 'CSV UTF-8'."
        choices = [f"  {words}: encoding={encoding!r}" for encoding, words in readings.items()]
        super().__init__("\n".join([f"{self.cause} {advice}", *choices]))


class SeveralSheets(CoursekitError):
    """A workbook with tables on all of `sheets`. `cause` is the message without its advice."""

    def __init__(self, sheets: list[str]) -> None:
        self.sheets = sheets
        self.cause = f"It has {listing(sheets)}."
        super().__init__(f"{self.cause} Choose one, as in sheet={sheets[0]!r}.")


class NoSuchColumn(CoursekitError):
    """An option names `column`, which the file lacks."""

    def __init__(self, column: str, names: list[str]) -> None:
        self.column = column
        super().__init__(f"It has no column {column!r}. {suggestion(column, names)}")
