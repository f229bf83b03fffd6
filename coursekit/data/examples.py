"""The course's data sets. docs/data.md has their dictionaries and credits."""

from pathlib import Path

import pandas as pd


def glass() -> pd.DataFrame:
    """175 fragments of glass: refractive index, eight oxides, and `Type` (1, 2 or 7).

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.glass().shape
        (175, 10)
    """
    return _load("glass", categorical=["Type"])


def heart() -> pd.DataFrame:
    """303 patients in Cleveland, six with a gap; `output` is severity, from 0 to 4.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.heart().shape
        (303, 14)
    """
    factors = ["sex", "cp", "fbs", "restecg", "exang", "slp", "thal"]
    patients = _load("heart", categorical=[*factors, "output"])
    return patients.assign(output=patients["output"].cat.as_ordered())


def iris() -> pd.DataFrame:
    """150 flowers: four lengths in cm, and `Species`.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.iris().shape
        (150, 5)
    """
    return _load("iris", categorical=["Species"])


def admissions() -> pd.DataFrame:
    """400 invented applicants: `admit` (0 or 1), `gre`, `gpa` and their college's `rank`.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.admissions().shape
        (400, 4)
    """
    return _load("admissions", categorical=["rank"])


def miners() -> pd.DataFrame:
    """371 coal miners, counted as `normal`, `mild` or `severe` in 8 groups by `years` exposed.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.miners().shape
        (8, 4)
    """
    return _load("miners", categorical=[])


def voters() -> pd.DataFrame:
    """944 Americans in 1996: `party`, `views`, `age`, `degree`, `income` and `tv_news`.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.voters().shape
        (944, 6)
    """
    return _load("voters", categorical=["party", "degree"])


def digits() -> pd.DataFrame:
    """1,797 handwritten digits: the ink in 64 squares, `r0c0` to `r7c7`, and the `digit`.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> pixels = ck.data.digits().drop(columns="digit")
        >>> first_picture = pixels.iloc[0].to_numpy().reshape(8, 8)
        >>> pixels.shape
        (1797, 64)
    """
    return _load("digits", categorical=["digit"])


def soup() -> pd.DataFrame:
    """1,847 ratings of `sureness` by 185 `taster`s, with `product`, `day`, `gender` and `age`.

    Returns:
        A new DataFrame. docs/data.md explains its columns.

    Example:
        >>> ck.data.soup()["taster"].nunique()
        185
    """
    factors = ["taster", "product", "day", "gender", "age"]
    ratings = _load("soup", categorical=[*factors, "sureness"])
    return ratings.assign(sureness=ratings["sureness"].cat.as_ordered())


def clinic_file() -> Path:
    """An untidy spreadsheet export made from the heart data, to practise `read` on.

    Returns:
        The file's path.

    Example:
        >>> ck.data.read(ck.data.clinic_file(), columns=["Age", "Disease"], merge=["Disease"]).shape
        (303, 2)
    """
    return Path(__file__).with_name("clinic.csv")


def _load(name: str, categorical: list[str]) -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
    for column in categorical:
        # A gap turns whole-number codes into floats; the levels should still read 3, not 3.0.
        levels = table[column].dropna().convert_dtypes().drop_duplicates().sort_values()
        table[column] = pd.Categorical(table[column], categories=levels.tolist())
    return table
