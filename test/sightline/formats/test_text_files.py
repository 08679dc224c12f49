from pathlib import Path

import pytest

from sightline.errors import InputError
from sightline.formats.text_files import decode, read_json

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["é", "ü: 1", "5 €", "naïve café", '<meta charset="koi8-r">é'])
def test_even_the_shortest_text_is_not_guessed_at(text, encoding):
    assert decode(text.encode(encoding), Path("a")) == text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "line",
    [b"# caf\xe9", "кухня: 1".encode("cp1251"), "# 日本語".encode("shift_jis")],
)
def test_bytes_that_are_not_utf_8_are_refused_with_their_line(line, end):
    with pytest.raises(InputError, match=r"a\.yaml: line 3: .*save the file as UTF-8"):
        decode(f"café: 1{end}{end}".encode("utf-8-sig") + line, Path("a.yaml"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_any_byte_order_mark_and_line_ending_give_the_same_text(encoding):
    assert decode("\ufeffé\r\nb\rc\n".encode(encoding), Path("a")) == "é\nb\nc\n"


def test_json_with_a_key_given_twice_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"q1": 1, "q2": 2, "q1": 3}')
    with pytest.raises(InputError, match="'q1' is given twice"):
        read_json(tmp_path / "a.json", 1)
