import gzip
import os
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim.errors import InputError
from pgstatsim.readers.text import file as text_module
from pgstatsim.readers.text.file import open_text, read_text

SAMPLE = "cœur 1\nnaïve 2\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sample"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_line_ends_and_gzip_give_the_same_text(path, pack, encoding, newline):
    path.write_bytes(pack(SAMPLE.replace("\n", newline).encode(encoding)))
    assert read_text(path, 100) == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file_is_decoded(path, encoding):
    path.write_text("a\n" * 100_000 + "é", encoding=encoding)
    assert read_text(path, 1 << 20).endswith("a\né")


@pytest.mark.parametrize("lines_between", [0, 100_000])
@pytest.mark.parametrize("encodings", list(permutations(["utf-8", "utf-8-sig", "cp1252"], 2)))
def test_joined_files_keep_each_its_encoding(path, encodings, lines_between):
    parts = ["4182\n# cœur …\n" + "1\n" * lines_between, "8641\n# Zürich é"]
    path.write_bytes(b"".join(map(str.encode, parts, encodings)))
    assert read_text(path, 1 << 20) == "".join(parts)


def test_a_long_text_without_ascii_is_not_cut_within_a_character(path):
    text = "a" + "注é😀" * 50_000
    path.write_bytes(text.encode())
    assert read_text(path, 1 << 20) == text


@pytest.mark.parametrize("label", ["Łódź", "✓", "│", "charset=cp1252 é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_table_need_not_look_like_prose(path, label, encoding):
    text = f"{label},3769\n" * 30
    path.write_text(text, encoding=encoding)
    assert read_text(path, 1000) == text


@pytest.mark.parametrize(("label", "encoding"), [("Zürich", "cp850"), ("注文、", "shift_jis")])
def test_another_code_page_keeps_its_figures(path, label, encoding):
    path.write_text(f"{label},3769\n" * 2, encoding=encoding)
    assert read_text(path, 100).count(",3769\n") == 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["# µs \n4182\n8641\n", "# run üéü\n8823\n", "1\n"])
def test_a_few_characters_are_enough_to_tell_the_encoding(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    assert read_text(path, 100) == text


@pytest.mark.parametrize(("encoding", "lines"), [("utf-8", 32_767), ("utf-16", 16_383)])
def test_a_character_at_the_edge_of_the_first_block_does_not_hide_it(path, encoding, lines):
    text = "a\n" * lines + "😀\n"
    path.write_bytes(text.encode(encoding))
    assert read_text(path, 1 << 20) == text


@pytest.mark.parametrize("padding", ["", "a" * 65_533])
def test_colour_codes_are_dropped_even_at_the_edge_of_a_block(path, padding):
    path.write_text(f"{padding}\x1b[1;32mshop=#\x1b[0m TABLE t;\n\x1b[?2004l\x1b")
    assert read_text(path, 1 << 20) == f"{padding}shop=# TABLE t;\n\x1b"


def test_joined_gzip_files_are_read_to_the_end(path):
    path.write_bytes(gzip.compress(b"a\n" * 100_000) + gzip.compress(b"b\n"))
    assert read_text(path, 1 << 20) == "a\n" * 100_000 + "b\n"


def test_a_pipe_can_be_sniffed_and_then_read():
    read_end, write_end = os.pipe()
    os.write(write_end, gzip.compress(SAMPLE.encode()))
    os.close(write_end)
    with open_text(f"/dev/fd/{read_end}") as text:
        assert text.head == SAMPLE
        assert read_text(text, 100) == SAMPLE
    os.close(read_end)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "binary"),
        (bytes(range(1, 256)), "binary"),
        (b"PK\x03\x04 sheet", "spreadsheet"),
        (gzip.compress(b"some text\n" * 5, mtime=0)[:-9], "cut short"),
        (SAMPLE.encode("utf-16")[:-1], "binary"),
        (b"x" * 101, "larger than 100 bytes"),
    ],
)
def test_unusable_content_is_refused(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"sample: .*{cause}"):
        read_text(path, 100)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "no such file"), (".", "is a directory"), ("x" * 300, "cannot be read")],
)
def test_unusable_paths_are_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name, 100)


def test_an_endless_line_is_refused(path, monkeypatch):
    monkeypatch.setattr(text_module, "MAX_LINE_CHARS", 100_000)
    path.write_text("short\n" + "x" * 200_000)
    with open_text(path) as text, pytest.raises(InputError, match="line 2: the line is longer"):
        list(text.lines())


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(lengths=st.lists(st.integers(0, 3) | st.integers(32_765, 32_769), max_size=6))
def test_lines_survive_the_edges_of_blocks(tmp_path_factory, lengths):
    lines = [*("é" * length + "\n" for length in lengths), "end"]
    path = tmp_path_factory.getbasetemp() / "blocks"
    path.write_text("".join(lines), encoding="utf-8", newline="\r\n")
    with open_text(path) as text:
        assert list(text.lines()) == lines
