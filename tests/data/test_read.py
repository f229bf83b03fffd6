"""A file, however it was saved, gives the clean table or a message that names the cause."""

import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import coursekit as ck
from coursekit.data.refusals import SeveralSheets

CLEAN = pd.DataFrame(
    {
        "dose": [0.5, 1.25, -2.0, 1234.5],
        "âge": [31, 45, 52, 60],
        "pain": ["None", "Mild", "Très sévère", "Mild"],
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CSV.splitlines()
SPACED = CLEAN.to_csv(index=False, sep=" ", lineterminator="\n")
SEMICOLONS = CSV.replace(",", ";").replace(".", ",")


def lines(*texts):
    return "\n".join(texts) + "\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED_AS = {
    "clean": CSV,
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "semicolons and decimal commas": SEMICOLONS,
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands commas": CSV.replace("1234.5", '"1,234.5"'),
    "thousands points": SEMICOLONS.replace("1234,5", "1.234,5"),
    "thousands spaces": SEMICOLONS.replace("1234,5", "1\u202f234,5"),
    "a real minus": CSV.replace("-", "−"),
    "all quoted": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "a title": "Pain trial, spring\nExported on:,2024\n\n" + CSV,
    "a padded title": "Pain trial;;\n;;\n" + SEMICOLONS,
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "a footnote": CSV + "\nSource: the clinic\n",
    "empty rows": lines("", HEADER, ROWS[0], ",,", "  ", *ROWS[1:], ",,"),
    "one trailing comma": lines(HEADER, ROWS[0] + ",", *ROWS[1:]),
    "empty columns": lines(*(f",{line},," for line in CSV.splitlines())),
    "padded cells": CSV.replace(",", " ,  ").replace("Très ", "Très\xa0 "),
    "one padded label": CSV.replace("Mild", " Mild\0 ", 1),
    "a decomposed accent": CSV.replace("è", "e\u0300"),
    "a repeated header": lines(HEADER, *ROWS[:2], HEADER, *ROWS[2:]),
    "write.csv": CLEAN.set_axis(list("1234")).to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "write.csv2": CLEAN.set_axis([1, 2, 3, 4]).to_csv(sep=";", decimal=","),
    "write.table": CLEAN.set_axis(list("1234")).to_csv(
        sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "aligned with spaces": CLEAN.to_csv(index=False, sep=" ").replace(" ", "    "),
    "tabs and spaces": SPACED.replace(" ", "\t", 1).replace(" 45", "\t45").replace(" 60", " \t60"),
    "tabs under a header of spaces": SPACED.replace(" 31 ", "\t31\t").replace(" 45 ", "\t\t45\t"),
    "a tab on every line, and spaces": "".join(
        line.replace(" ", "\t", 1 + place % 2) for place, line in enumerate(SPACED.splitlines(True))
    ),
    "a header of spaces over tabs": SPACED.replace(" ", "\t").replace("\t", " ", 2),
    "twice through pandas": CLEAN.to_csv(index_label="Unnamed: 0"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_each_way_of_saving_gives_the_clean_table(read, content):
    assert_frame_equal(read(content), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("word", ["Größe", "café", "niño", "€ band", "µg/m³", "don’t", "ø", "É"])
def test_one_accent_in_a_short_file(read, word, encoding):
    assert read(f"x,y\n1,{word}\n2,b\n".encode(encoding))["y"].tolist() == [word, "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(read, encoding):
    assert (
        read(("x,y\n" + "1.5,plain\n" * 30_000 + "2,café\n").encode(encoding)).y.iloc[-1] == "café"
    )


def test_a_spreadsheet(read):
    rows = [["Pain trial"], [], [None, *CLEAN], *([None, *row] for row in CLEAN.to_numpy())]
    rows[3][1] = "0.5"  # a number stored as text
    assert_frame_equal(read(workbook(trial=rows, notes=[["Ask Jo"]]), "trial.XLSX"), CLEAN)


def test_a_spreadsheet_with_several_tables(read):
    book = workbook(old=[["x", "y"], [9, "a"]], new=[["x", "y"], [1.234, True]])
    with pytest.raises(SeveralSheets, match=r"^two.xlsx: .*'old' and 'new'.*sheet=") as refusal:
        read(book, "two.xlsx")
    assert refusal.value.sheets == ["old", "new"]
    with pytest.raises(ck.CoursekitError, match="Did you mean 'new'"):
        read(book, "two.xlsx", sheet="New")
    assert read(book, "two.xlsx", sheet="new").to_dict("list") == {"x": [1.234], "y": [True]}


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=[["y", "x"], ["low", 1], [None, 2]])))
    book["a"].merge_cells("A2:A3")
    book.save(tmp_path / "merged.xlsx")
    assert ck.data.read(tmp_path / "merged.xlsx").y.tolist() == ["low", "low"]


def test_libreoffices_own_format(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(map(cell.format, row)) for row in ["ab", "wx", "yz"])
    rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    with zipfile.ZipFile(tmp_path / "mine.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="One">{rows}</table:table>')
    assert ck.data.read(tmp_path / "mine.ods").to_dict("list") == {"a": ["w", "y"], "b": ["x", "z"]}


def test_row_names_become_the_index(read):
    assert read('"","x","y"\n"Ann",1,"a"\n"Bo",2,"b"\n').index.tolist() == ["Ann", "Bo"]


def test_row_numbers_that_say_something_become_the_index(read):
    subset = CLEAN.set_axis([7, 2, 9, 4])
    assert_frame_equal(read(subset.to_csv(sep=";", decimal=",")), subset)


def test_only_the_columns_that_are_named_are_judged(read):
    content = "x,said,,why,why,y\n1,No,a,b,c,low\n2,no,a,b,c,high\n"
    table = read(content, columns=["y", "x"])
    assert list(table.to_dict("list").items()) == [("y", ["low", "high"]), ("x", [1, 2])]
    with pytest.raises(ck.CoursekitError, match="Two columns are called 'why'"):
        read(content, columns="why")


def test_a_question_about_a_wide_table_offers_to_read_less(read):
    with pytest.raises(ck.CoursekitError, match="list them in `columns`"):
        read("a,b,c,d,e,f,g,said\n1,1,1,1,1,1,1,No\n2,2,2,2,2,2,2,no\n")


def test_a_table_of_labels_alone(read):
    table = read("Survey\ngroup,result\nlow dose,got better\nhigh dose,no change\n")
    assert table.to_dict("list") == {
        "group": ["low dose", "high dose"],
        "result": ["got better", "no change"],
    }


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "N/A", "NaN", ".", "-", "#N/A", "NULL"])
def test_usual_marks_are_gaps(read, mark):
    table = read(f"x,y,id\n1.5,None,1\n{mark},{mark},2\n2,Mild,3\n")
    assert table.x.dropna().tolist() == [1.5, 2]
    assert table.y.dropna().tolist() == ["None", "Mild"]


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,234", "2,500"], {"decimal": ","}, [1.234, 2.5]),
        (["1,234", "2,500"], {"decimal": "."}, [1234, 2500]),
        (["1,234", "0,500"], {}, [1.234, 0.5]),
        (["1,234", "1,234,567"], {}, [1234, 1234567]),
        (["12%", "7,5 %"], {}, [0.12, 0.075]),
        (["£1,200.50", "-£3"], {}, [1200.5, -3]),
        (["1E-3", "2e+2"], {}, [0.001, 200]),
        (["1", "-99.0", "refused", "2"], {"missing": [-99, "refused"]}, [1, 2]),
        (["1", "2", "3+"], {"text": "x"}, ["1", "2", "3+"]),
        (["NA", "EU"], {"text": "x"}, ["NA", "EU"]),
        (["AA", "Aa", "aa"], {"text": ["x"]}, ["AA", "Aa", "aa"]),
        (["mild", "Mild", "Mild", "Mi ld."], {"merge": ["x"]}, ["Mild"] * 4),
        (["+", "-"], {}, ["+", "-"]),
        (["TRUE", "False", "NA", "true"], {}, [True, False, True]),
    ],
)
def test_what_a_column_means(read, cells, options, values):
    table = read(lines("id;x", *(f"{row};{cell}" for row, cell in enumerate(cells))), **options)
    assert table.x.dropna().tolist() == values


def test_between_commas_a_point_is_a_decimal_point(read):
    assert read("x,z\n1.234,5\n").x[0] == 1.234


def test_options_for_the_layout(read):
    assert list(read("group,1,2\na,5,6\nb,7,8\n", header=1)) == ["group", "1", "2"]
    assert read("x:y\n1:kość\n".encode("cp1250"), separator=":", encoding="cp1250").y[0] == "kość"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "x,y\n1,a\n\nabout 2,b\n3,a\n",
            r"Column 'x' has 'about 2' \(line 4\). The rest are numbers",
        ),
        ("x,y\n1,a\nNone,b\n3,a\n", "'None'.*rest are numbers"),
        ("x,y\n(1.5),a\n<2,b\n3,a\n", r"'\(1.5\)'.*rest are numbers"),
        ("x,y\ncm,kind\n1,a\n2,b\n", r"'cm' \(line 2\)"),
        ("x,y\n1,Mild\n2,mild\n", r"'Mild' \(line 2\) and 'mild' \(line 3\).*merge=\['y'\]"),
        ("x,y\n1,non smoker\n2,nonsmoker\n", "'non smoker'.*'nonsmoker'"),
        ('x,y\n"1,234",a\n12,b\n', r"'1,234' \(line 2\). If it is 1234, .* If it is 1.234"),
        ("x;y\n1.234;a\n12;b\n", "is 1.234, .* is 1234"),
        ("x;y\n1.5;a\n2,5;b\n", "'1.5'.*'2,5'.*one way"),
        ("x,y\n50%,a\n0.5,b\n", "'50%'.*'0.5'.*one way"),
        ("x,y\n1,5,a\n2,5,b\n7,5,a\n", "Line 2 has 'a' beyond the last named column"),
        ("x,z,y\n1,2,a\n3,b\n4,5,a\n", "Line 3 has only 2 of the 3 cells"),
        ('x,y\n1,"a\n2,b\n3,a\n', "line 2.*not closed"),
        ("x,x,y\n1,2,a\n", "Two columns are called 'x'"),
        ("x,,y\n1,2,a\n1,2,b\n", "Column 2 has no name"),
        ("1.5,a\n2.5,b\n", "No line clearly holds the column names"),
        ("y,x\na,1\nb,2\nTotal,3\n", r"'Total' \(line 4\)"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (workbook(), "not text"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_cause(read, content, message):
    with pytest.raises(ck.CoursekitError, match=f"(?s)^données 1.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "pian"}, "Did you mean 'pain'"),
        ({"columns": ["dose", "pian"]}, "Did you mean 'pain'"),
        ({"columns": []}, "names no column"),
        ({"row_names": "id"}, "has a name already"),
        ({"decimal": ";"}, "decimal mark"),
        ({"decimal": ","}, "'0.5'.*decimal mark differs"),
        ({"separator": ", "}, "one character"),
        ({"encoding": "ascii"}, "cannot be read as ascii"),
        ({"encoding": "no such"}, "cannot be read as no such"),
        ({"header": 0}, "counted from 1"),
        ({"name": "trial.xlsx"}, "not a spreadsheet"),
    ],
)
def test_a_wrong_option(read, options, message):
    with pytest.raises(ck.CoursekitError, match=message):
        read(CSV, **options)


def test_a_wrong_path(tmp_path):
    (tmp_path / "trial.csv").touch()
    with pytest.raises(ck.CoursekitError, match=r"Did you mean 'trial\.csv'"):
        ck.data.read(tmp_path / "trail.csv")
    with pytest.raises(ck.CoursekitError, match=r"directory|denied"):
        ck.data.read(tmp_path)


def test_the_limits_on_size(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(101 * 10**6)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "big.csv")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["Z1000000"] = 1
    book.save(tmp_path / "stray.xlsx")
    for name in ("big.csv", "packed.xlsx", "stray.xlsx"):
        with pytest.raises(ck.CoursekitError, match="limit"):
            ck.data.read(tmp_path / name)


def test_a_messy_file_gives_the_same_fit(read):
    heart = ck.data.heart().astype(float)
    messy = "Cleveland\r\n\r\n" + heart.to_csv(sep=";", decimal=",", na_rep="?")
    clean, fit = (
        ck.ordinal("output ~ oldpeak + ca", t) for t in (heart, read(messy.encode("utf-16")))
    )
    assert fit.coef.to_dict() == pytest.approx(clean.coef.to_dict())
    assert fit.dropped == {"ca": 4}


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text(alphabet='ab1.,;"\t \n\r-é\0', max_size=40))
def test_any_text_gives_a_table_or_a_refusal(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        assert len(ck.data.read(path)) > 0
    except ck.CoursekitError as refusal:
        assert str(refusal).startswith("any.csv: ")
