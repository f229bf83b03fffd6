"""Text in a legacy encoding is read rightly, or the reader asks."""

import re
import sys

import pytest

import coursekit as ck
from coursekit.data.refusals import UnclearEncoding


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", "łagodny ciężki"),
        ("cp1250", "Łódź Kraków"),
        ("cp1250", "mężczyzna kobieta"),
        ("cp1250", "lehká střední"),
        ("cp1250", "nő férfi"),
        ("cp1250", "čas cena"),
        ("cp1254", "sağ sol"),
        ("cp1257", "Čekų užrašas"),
        ("iso8859-2", "brązowy biały"),
        ("cp1251", "да нет"),
        ("cp1251", "м ж"),
        ("cp1253", "ναι όχι"),
        ("cp1254", "kadın erkek"),
        ("cp1257", "vyras moteriškė"),
        ("cp850", "léger sévère"),
        ("mac_roman", "léger sévère"),
        ("cp1252", "Þór Guðrún"),
    ],
)
def test_a_doubtful_encoding_is_shown_as_each_would_read(read, encoding, labels):
    content = "x,y\n1,{}\n2,{}\n".format(*labels.split()).encode(encoding)
    with pytest.raises(ck.CoursekitError) as refusal:
        read(content)
    word = next(word for word in labels.split() if not word.isascii())
    assert re.search(f"{word}.*encoding='{encoding}'", str(refusal.value))
    assert read(content, encoding=encoding).y.tolist() == labels.split()


def test_western_words_need_no_encoding(read):
    words = (
        "José Müller Søren São Conceição cœur così ¿Qué? 37°C £5k 1ª “ok” ±2 kg/m² Åsa été–hiver"
    )
    content = "\n".join(["x;y", *(f"1;{word}" for word in words.split())])
    assert read(content.encode("cp1252")).y.tolist() == words.split()


def test_utf_8_with_one_stray_byte_is_not_taken_for_windows(read):
    with pytest.raises(ck.CoursekitError, match="CSV UTF-8"):
        read("x,y\n1,sévère\n".encode() + "2,léger\n".encode("cp1252"))


def test_the_question_carries_its_readings_with_the_likeliest_first(read):
    with pytest.raises(UnclearEncoding) as refusal:
        read("x,y\n1,čas\n2,čas\n".encode("cp1250"))
    assert next(iter(refusal.value.readings.items())) == ("cp1250", "čas")
    assert refusal.value.readings["cp1252"] == "èas"


@pytest.mark.parametrize(
    ("encoding", "word"), [("koi8-r", "французский"), ("cp1256", "التصميم"), ("cp932", "日本語")]
)
def test_an_encoding_that_is_not_offered_is_not_taken_for_western(read, encoding, word):
    content = f"x,y\n1,{word}\n".encode(encoding)
    with pytest.raises(UnclearEncoding):
        read(content)
    assert read(content, encoding=encoding).y[0] == word


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark(read, encoding):
    assert read("x,y\n1,да\n2,нет\n".encode(encoding)).y.tolist() == ["да", "нет"]


def test_without_chardet_the_reader_asks(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    with pytest.raises(UnclearEncoding, match="sévère: encoding='cp1252'"):
        read("x,y\n1,sévère\n".encode("cp1252"))
    assert read("x,y\n1,sévère\n".encode("utf-16")).y[0] == "sévère"
