"""Where a file could mean two things the reader asks, and each way out gives the right table."""

import pytest

import coursekit as ck
from tests.data.advice import values, ways_out

AGES = "name,age\nAl,30\nBo,40\nCy,50\n"
THREE = {"name": ["Al", "Bo", "Cy"], "age": [30, 40, 50]}
# A file, and the table that each way out gives, in the order of the message.
# An ellipsis stands for a table that keeps the doubtful rows.
QUESTIONS = {
    "ticked options": (
        'Q3,score\n"1,2",2.125\n3,1.375\n"2,4",3.625',
        {"Q3": [1.2, 3, 2.4], "score": [2.125, 1.375, 3.625]},
        {"Q3": ["1,2", "3", "2,4"], "score": [2.125, 1.375, 3.625]},
    ),
    "thousands beside months": (
        "income;month\n1.200;03.2024\n35.000;04.2024\n900;04.2024",
        {"income": [1.2, 35, 900], "month": ["03.2024", "04.2024", "04.2024"]},
        {"income": [1200, 35000, 900], "month": ["03.2024", "04.2024", "04.2024"]},
    ),
    "thousands beside a decimal comma": (
        "x;z\n1,234;0,5\n",
        {"x": [1234], "z": [0.5]},
        {"x": [1.234], "z": [0.5]},
    ),
    "a word that is a label elsewhere": (
        "x,y\n1,a\nrefused,refused\n3,a\nNA,b\n",
        {"x": [1, None, 3, None], "y": ["a", "refused", "a", "b"]},
        {"x": ["1", "refused", "3", None], "y": ["a", "refused", "a", "b"]},
    ),
    "two spellings": (
        "x,y\n1,Aa\n2,aa\n3,Aa\n4,-\n",
        {"x": [1, 2, 3, 4], "y": ["Aa", "Aa", "Aa", None]},
        {"x": [1, 2, 3, 4], "y": ["Aa", "aa", "Aa", None]},
    ),
    "trailing zeros": (
        "x\n250\n250.1\n250.10\n",
        {"x": [250, 250.1, 250.1]},
        {"x": ["250", "250.1", "250.10"]},
    ),
    "total and count": (
        AGES + "Total,120\nN,3\n",
        THREE,
        {"name": ["Al", "Bo", "Cy", "Total", "N"], "age": [30, 40, 50, 120, 3]},
    ),
    "mean and spread": (AGES + "Mean,40\nSD,10\n", THREE, ...),
    "a sum set apart": (AGES + "\n,120\n", THREE, ...),
    "a mean and a spread set apart": (AGES + "\n,40\n,10\n", THREE, ...),
    "a sum straight below": (AGES + ",120\n", THREE, ...),
    "sums of every column": ("x,y\n1,0\n2,1\n4,1\n\n7,2\n", {"x": [1, 2, 4], "y": [0, 1, 1]}, ...),
    "subtotals": (
        "g,x\na,1\na Total,1\nb,2\nb Total,2\nGrand Total,3\n",
        {"g": ["a", "b"], "x": [1, 2]},
        ...,
    ),
    "a source with a comma": (AGES + "\nSource: the clinic, 2024\n", THREE, ...),
    "dashes for units": (AGES.replace("\n", "\n,-\n", 1), THREE, ...),
    "full-width letters": ("y\nab\nａｂ\nab\n", {"y": ["ab"] * 3}, {"y": ["ab", "ａｂ", "ab"]}),
    "a remark among the cases": (AGES.replace("Cy", "see below\nCy"), THREE),
    "row names without quotes": ("x\ty\nAl\t1\t2\nBo\t3\t4\n", {"x": [1, 3], "y": [2, 4]}),
    "a region called NA": (
        "x,region\n1,EU\n5,NA\n3,AS\n4,?\n",
        {"x": [1, 5, 3, 4], "region": ["EU", None, "AS", None]},
        {"x": [1, 5, 3, 4], "region": ["EU", "NA", "AS", None]},
    ),
    "R's table of doses 1, 2 and 3": (
        '"","no","yes"\n"1",8,2\n"2",5,6\n"3",1,9\n',
        {"dose": [1, 2, 3], "no": [8, 5, 1], "yes": [2, 6, 9]},
        {"no": [8, 5, 1], "yes": [2, 6, 9]},
    ),
    "R's table of doses 10, 20 and 40": (
        '"","no","yes"\n"10",8,2\n"20",5,6\n"40",1,9\n',
        {"dose": [10, 20, 40], "no": [8, 5, 1], "yes": [2, 6, 9]},
        {"no": [8, 5, 1], "yes": [2, 6, 9]},
    ),
    "R's table of doses that are not whole": (
        '"","no","yes"\n"0.5",8,2\n"1",5,6\n',
        {"group": [0.5, 1], "no": [8, 5], "yes": [2, 6]},
    ),
    "names that are numbers": ("g,1,2\na,5,6\n", {"g": ["a"], "1": [5], "2": [6]}),
}


@pytest.mark.parametrize("case", QUESTIONS.values(), ids=QUESTIONS)
def test_each_way_out_gives_its_table(read, case):
    content, *tables = case
    with pytest.raises(ck.CoursekitError) as refusal:
        read(content)
    for options, expected in zip(ways_out(refusal.value), tables, strict=True):
        table = read(content, **options)
        if expected is ...:
            assert len(table) > len(tables[0][table.columns[0]])
        else:
            assert values(table) == expected


def test_a_mark_for_all_columns_can_be_given_for_each(read):
    content = "x;z\n1,234;0.5\n"
    with pytest.raises(ck.CoursekitError, match=r"decimal=\{'z': '\.'\}"):
        read(content, decimal=",")
    assert values(read(content, decimal={"x": ",", "z": "."})) == {"x": [1.234], "z": [0.5]}


def test_advice_adds_to_the_marks_already_given(read):
    with pytest.raises(ck.CoursekitError, match=r"\['refused'\] in missing too"):
        read("x\n1\n-99\nrefused\n2\n", missing=[-99])


@pytest.mark.parametrize(
    ("content", "way"),
    [
        (AGES.replace("\n", "\n,years\n", 1), {"skip": [2]}),
        (AGES.replace("\n", "\nWho are you?,How old?\n", 1), {"skip": [2]}),
        ("Pain trial, spring\n" + AGES, {"header": 2}),
        ("Pain trial, spring, London\n" + AGES, {"header": 2}),
    ],
)
def test_a_second_line_of_words(read, content, way):
    with pytest.raises(ck.CoursekitError) as refusal:
        read(content)
    assert way in ways_out(refusal.value)[:2]
    assert values(read(content, **way)) == THREE


def test_a_title_as_wide_as_the_table(read):
    content = "Study,Pain\n\n" + AGES
    with pytest.raises(ck.CoursekitError, match="Line 3: 'name' and 'age'"):
        read(content)
    assert values(read(content, header=3)) == THREE


@pytest.mark.parametrize(
    "content",
    [
        "id,age,sex\n1,30,1,0\n2,40,2,1",
        "id\tage\tsex\n1\t30\t1\t0\n2\t40\t2\t1",
        "name,wt\nAl,71,5\nBo,80,2",
        "name,wt\nAl,M,-\nBo,F,30\nCy,F,31",
    ],
)
def test_names_never_shift(read, content):
    with pytest.raises(ck.CoursekitError, match="beyond the last named column"):
        read(content)


NO_QUESTION = {
    "a first case with no number": (
        ",sex,age,y\nAl,M,-,yes\nBo,F,30,no\nCy,F,40,yes\nDi,M,50,no",
        {"sex": [*"MFFM"], "age": [None, 30, 40, 50], "y": ["yes", "no", "yes", "no"]},
    ),
    "a comment of two lines": (
        'x,said\n1,"Fine.\nBut slow, dear, and late"\n2,ok\n',
        {"x": [1, 2], "said": ["Fine. But slow, dear, and late", "ok"]},
    ),
    "negative results": (
        "protein,y\n-,a\n1+,b\n2+,a\n-,b",
        {"protein": ["-", "1+", "2+", "-"], "y": [*"abab"]},
    ),
    "a spreadsheet's error": ("x\n#DIV/0!\n2\n", {"x": [None, 2]}),
    "NA beside initials": ("x\nM\nF\nNA\n", {"x": ["M", "F", None]}),
    "NA beside YES and NO": ("x\nYES\nNO\nNA\n", {"x": ["YES", "NO", None]}),
    "tabs around labels with spaces": (
        "my x\ty\n1\tvery bad\n\tnot so bad\n",
        {"my x": [1, None], "y": ["very bad", "not so bad"]},
    ),
    "a title of as many words as columns": ("My title\nx\ty\n1\t2\n", {"x": [1], "y": [2]}),
    "and a footnote": ("My title\n\nx\ty\n1\t2\n\nA note\n", {"x": [1], "y": [2]}),
    "a sum by chance": (
        "n,x,y\n4,1.5,a\n1,2.5,a\n3,0.5,b\n",
        {"n": [4, 1, 3], "x": [1.5, 2.5, 0.5], "y": [*"aab"]},
    ),
    "a trace": ("x\n-\ntrace\n++\n", {"x": ["-", "trace", "++"]}),
    "a dash among bands": ("x\n18-64\n65+\n-\n", {"x": ["18-64", "65+", None]}),
    "leading zeros": ("x\n007\n07\n7\n", {"x": ["007", "07", "7"]}),
    "padding alone": ("x\n07\n12\n", {"x": [7, 12]}),
    "a whole number written twice": ("x\n2\n2.0\n2.5\n", {"x": [2, 2, 2.5]}),
    "long IDs": (
        "x\n123456789012345678\n123456789012345679\n",
        {"x": ["123456789012345678", "123456789012345679"]},
    ),
    "one column with an empty line": ("y\na\nb\n\nc\n", {"y": [*"abc"]}),
    "one column with spaces": ("y\nvery bad\nnot bad\n", {"y": ["very bad", "not bad"]}),
    "one column of decimal commas": ("x\n0,5\n1,5\n", {"x": [0.5, 1.5]}),
    "spaces and decimal commas": ("g x y\na 0,5 b\n", {"g": ["a"], "x": [0.5], "y": ["b"]}),
    "semicolons in every answer": ("x,y\n1,a;b\n2,a;c\n", {"x": [1, 2], "y": ["a;b", "a;c"]}),
    "a last case with a gap": (
        AGES + ",60\n",
        {"name": [*THREE["name"], None], "age": [30, 40, 50, 60]},
    ),
    "a case like a footnote": ("x,y\n1,a\n\n,b\n", {"x": [1, None], "y": ["a", "b"]}),
    "a last case set apart": (AGES.replace("Cy", "\nCy"), THREE),
}


@pytest.mark.parametrize(("content", "expected"), NO_QUESTION.values(), ids=NO_QUESTION)
def test_what_is_clear_is_not_asked(read, content, expected):
    assert values(read(content)) == expected


def test_a_code_for_a_gap_blanks_only_its_own_value(read):
    assert values(read("x,y\n9.999,a\n9999,b\n", missing=[9999]))["x"] == [9.999, None]
    assert values(read("x,y\n99,99\n1,2\n", missing={"x": 99})) == {"x": [None, 1], "y": [99, 2]}
