from pathlib import Path

import pytest

from sightline.errors import InputError
from sightline.formats.text_files import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["é", "ü: 1", "5 €", "naïve café", '<meta charset="koi8-r">é'])
def test_even_the_shortest_text_is_not_guessed_at(text, encoding):
    assert decode(text.encode(encoding), Path("a")) == text


def test_a_comment_in_another_code_page_does_not_spoil_the_rest():
    assert decode("# 日本語、。\r\nx: 1".encode("shift_jis"), Path("a")).endswith("\nx: 1")


def test_a_binary_file_is_refused_and_nothing_else_is_said(caplog):
    with pytest.raises(InputError, match="not a text file"):
        decode(bytes(range(256)), Path("a"))
    assert not caplog.records
