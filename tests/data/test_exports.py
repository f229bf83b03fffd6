"""Files from survey sites and from other statistical programs."""

import csv
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import coursekit as ck
from tests.data.advice import ways_out


def saved(rows, kind="csv"):
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file := io.BytesIO())
        return file.getvalue()
    csv.writer(text := io.StringIO(), delimiter="\t" if kind == "tsv" else ",").writerows(rows)
    return text.getvalue().encode("utf-16" if kind == "tsv" else "utf-8")


QUALTRICS = [
    ["StartDate", "Finished", "Q1", "Q2"],
    ["Start Date", "Finished", "How old are you?", "How do you travel?\nBus, car, or bike, say"],
    ['{"ImportId":"startDate","timeZone":"Z"}', *(f'{{"ImportId":"QID{n}"}}' for n in range(3))],
    ["2024-03-01 10:00:00", "True", 31, "Bus"],
    ["2024-03-01 11:00:00", "False", 45, "Bus,Car"],
]


def older_qualtrics(name, question):
    rows = [row[1:] for row in QUALTRICS[:2] + QUALTRICS[3:]]
    return [[first, *row] for first, row in zip([name, question, "R_a", "R_b"], rows, strict=True)]


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        (QUALTRICS, "csv"),
        (QUALTRICS, "tsv"),
        ([row[1:] for row in QUALTRICS], "csv"),
        (QUALTRICS[:2] + QUALTRICS[3:], "xlsx"),
        (older_qualtrics("V1", "ResponseID"), "csv"),
        (older_qualtrics("ResponseID", "ResponseID"), "csv"),
        (older_qualtrics("ResponseId", "Response ID"), "xlsx"),
    ],
)
def test_qualtrics(read, rows, kind):
    table = read(saved(rows, kind), f"survey.{kind}")
    assert table[["Finished", "Q1", "Q2"]].to_dict("list") == {
        "Finished": [True, False],
        "Q1": [31, 45],
        "Q2": ["Bus", "Bus,Car"],
    }


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_survey_monkey(read, kind):
    rows = [
        ["Respondent ID", "Age?", "Travel?", "", "Rate these", ""],
        ["", "Open-Ended Response", "Response", "Other (please specify)", "Cost", "Speed"],
        [118001, 31, "Bus", "", "Good", "Poor"],
        [118002, 45, "Other", "Skates", "Fair", "Good"],
    ]
    assert read(saved(rows, kind), f"survey.{kind}").iloc[1:].to_dict("list") == {
        "Respondent ID": [118002],
        "Age?": [45],
        "Travel?": ["Other"],
        "Travel?: Other (please specify)": ["Skates"],
        "Rate these: Cost": ["Fair"],
        "Rate these: Speed": ["Good"],
    }


def test_survey_monkey_without_its_first_columns(read):
    table = read("ID,Travel?,Happy?\n,Response,Response\n1,Bus,Yes\n2,Car,No\n")
    assert table.to_dict("list") == {
        "ID": [1, 2],
        "Travel?": ["Bus", "Car"],
        "Happy?": ["Yes", "No"],
    }


def test_survey_monkeys_older_name_for_the_id(read):
    table = read("RespondentID,Rate these,\n,Cost,Speed\n1,Good,Poor\n2,Fair,Good\n")
    assert list(table) == ["RespondentID", "Rate these: Cost", "Rate these: Speed"]
    assert len(table) == 2


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("Marca temporal", "1/03/2024 10:00:00"),
        ("Zeitstempel", "01.03.2024 10:00:00"),
        ("Horodateur", "2024/03/01 10:00:00 AM UTC+1"),
    ],
)
def test_a_google_form_in_any_language(read, name, time):
    table = read(f"{name},¿Por qué?,Nota,¿Por qué?\n{time},barato,4,lejos\n")
    assert list(table) == [name, "¿Por qué?", "Nota", "¿Por qué? (2)"]


def test_google_forms(read):
    table = read(
        '"Timestamp","How do you travel?","Why?","Rate it [Cost]","Why?"\n'
        '"2024/03/01 10:00:00 AM GMT","Bus;Car","Cheap, and\nquick","4",""\n'
        '"2024/03/01 11:00:00 AM GMT","Bike","","2","Hills"\n'
    )
    assert list(table)[1:] == ["How do you travel?", "Why?", "Rate it [Cost]", "Why? (2)"]
    assert table["How do you travel?"].tolist() == ["Bus;Car", "Bike"]
    assert table["Rate it [Cost]"].tolist() == [4, 2]


@pytest.fixture(params=["dta", "sav"])
def labelled(request, tmp_path):
    def labelled(variables, labels, **options):
        path = tmp_path / f"trial.{request.param}"
        write = getattr(pyreadstat, f"write_{request.param}")
        write(pd.DataFrame(variables), path, variable_value_labels=labels)
        return ck.data.read(path, **options)

    return labelled


def test_value_labels_come_in_the_order_of_their_codes(labelled):
    columns = {"pain": [10, 1, 2, None, 99], "dose": [1.234, 2, 3, 4, None], "who": [*"abcd", ""]}
    labels = {"pain": {10: "Sévère", 1: "None", 2: "Mild", 3: "Unused", 99: "Refused"}}
    for missing in (99, "Refused"):
        table = labelled(columns, labels, missing=missing)
        assert table.pain.cat.categories.tolist() == ["None", "Mild", "Sévère"]
        assert not table.pain.cat.ordered
        assert table.pain.cat.codes.tolist() == [2, 0, 1, -1, -1]
        assert table.dose.dropna().tolist() == [1.234, 2, 3, 4]
        assert table.who.dropna().tolist() == [*"abcd"]


AGREE = {1: "disagree", 2: "neutral", 3: "agree", 9: "don't know"}
VIEWS = {"y": [1, 2, 1, 3, 2, 9, 3, 2, 3, 9], "x": range(10)}


def test_codes_alone_do_not_make_an_order(labelled):
    with pytest.raises(ck.CoursekitError, match="no order of their own"):
        ck.ordinal("y ~ x", labelled(VIEWS, {"y": AGREE}))
    order = ["disagree", "neutral", "agree"]
    with pytest.raises(ck.CoursekitError, match="leave its rows out"):
        ck.ordinal("y ~ x", labelled(VIEWS, {"y": AGREE}), order=order)
    answered = labelled(VIEWS, {"y": AGREE}, missing="don't know")
    assert ck.ordinal("y ~ x", answered, order=order).dropped == {"y": 2}


@pytest.mark.parametrize(
    ("measure", "missing", "is_ordered"),
    [("ordinal", [9], True), ("ordinal", [], False), ("nominal", [9], False)],
)
def test_spss_can_declare_an_order(tmp_path, measure, missing, is_ordered):
    path = tmp_path / "views.sav"
    about = {"variable_value_labels": {"y": AGREE}, "variable_measure": {"y": measure}}
    pyreadstat.write_sav(pd.DataFrame(VIEWS), path, **about)
    assert ck.data.read(path, missing={"y": missing}).y.cat.ordered == is_ordered


@pytest.mark.parametrize(
    ("answers", "ends", "code"),
    [
        ([1, 4, 7, 10], (1, 10), 99),
        ([0, 1, 9, 10], (0, 10), -1),
        ([1, 3, 8, 9], (1, 9), 98),
        ([1, 2, 4, 5], (1, 5), 8),
        ([-3, -1, 2, 3], (-3, 3), -99),
    ],
)
def test_advice_keeps_the_ends_of_a_scale(labelled, answers, ends, code):
    file = {"x": [*answers, code]}, {"x": {ends[0]: "Never", ends[1]: "Always", code: "Unsure"}}
    with pytest.raises(ck.CoursekitError) as refusal:
        labelled(*file)
    as_numbers, as_categories = ways_out(refusal.value)
    assert labelled(*file, **as_numbers).x.dropna().tolist() == answers
    assert labelled(*file, **as_categories).x.notna().all()


@pytest.mark.parametrize(
    ("kind", "written_as", "counts", "dates"),
    [
        ("sav", "DATE11", [86400, 265_621_680_000], ["1582-10-15", "10000-01-01"]),
        ("dta", "%td", [1, 2_936_550], ["1960-01-02", "10000-01-01"]),
        (
            "sav",
            "DATETIME20",
            [60, 265_621_680_000],
            ["1582-10-14 00:01:00", "10000-01-01 00:00:00"],
        ),
    ],
)
def test_a_date_past_the_year_9999(tmp_path, kind, written_as, counts, dates):
    path = tmp_path / f"visits.{kind}"
    visits = pd.DataFrame({"until": [*counts, None], "x": [5, 6, 7]})
    getattr(pyreadstat, f"write_{kind}")(visits, path, variable_format={"until": written_as})
    table = ck.data.read(path)
    assert table.until.dropna().tolist() == dates
    assert table.x.tolist() == [5, 6, 7]


def test_only_some_variables(labelled):
    table = labelled({"x": [1, 2, 3], "y": [4, 5, 6]}, {"x": {1: "Low"}}, columns=["y"])
    assert table.to_dict("list") == {"y": [4, 5, 6]}


def test_two_codes_with_one_label_stay_different(labelled):
    assert labelled({"x": [1, 2]}, {"x": {1: "a", 2: "a"}}).x.tolist() == ["a 1", "a 2"]


@pytest.mark.parametrize(
    ("option", "value", "expected"),
    [
        ("numbers", ["x"], [1, 2, 3]),
        ("text", ["x"], ["Low", "2", "High"]),
    ],
)
def test_labels_on_some_values_only(labelled, option, value, expected):
    file = {"x": [1, 2, 3]}, {"x": {1: "Low", 3: "High"}}
    with pytest.raises(ck.CoursekitError, match="no label") as refusal:
        labelled(*file)
    assert f"{option}={value}" in str(refusal.value)
    assert labelled(*file, **{option: value}).x.dropna().tolist() == expected


@pytest.mark.parametrize("name", ["trial.dta", "trial.sav"])
def test_a_damaged_file(read, name):
    with pytest.raises(ck.CoursekitError, match="not a Stata or SPSS file"):
        read("x,y\n1,a\n", name)


def test_text_needs_no_compiled_reader():
    program = (
        "import sys; sys.modules.update(pyreadstat=None, python_calamine=None, chardet=None); "
        "import coursekit as ck; ck.data.read(ck.data.clinic_file(), merge='Disease')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
