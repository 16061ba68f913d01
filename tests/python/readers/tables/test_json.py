import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.tables import json_events
from text_files import text_file


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    rows=st.lists(
        st.tuples(st.text('{}[]",\\\n aé'), st.integers(0, 2**53)),
        min_size=1,
        max_size=6,
        unique_by=lambda row: row[0],
    ),
    form=st.sampled_from(["list", "indented", "lines", "wrapped", "psql", "json_agg", "copy"]),
    piece_chars=st.integers(1, 300),
)
def test_json_in_any_form_and_cut_anywhere(rows, form, piece_chars):
    records = [{"calls": calls, "query": f"S{query}S"} for query, calls in rows]
    objects = list(map(json.dumps, records))
    content = {
        "list": json.dumps(records),
        "indented": json.dumps(records, indent=1),
        "lines": "\n".join(objects),
        "wrapped": json.dumps({"meta": {"a": "}"}, "rows": records}),
        "psql": f" json_agg\n----------\n {json.dumps(records)}\n(1 row)\n",
        "json_agg": " json_agg\n-----\n [{}]\n(1 row)\n".format(", +\n  ".join(objects)),
        "copy": "[{}]\n".format(", \\n ".join(objects)),
    }[form]
    export = read_export(text_file(content, piece_chars=piece_chars))
    assert list(export.calls) == [calls for _, calls in rows]
    assert list(export.text_bytes) == [len(query.encode()) + 2 for query, _ in rows]


@pytest.mark.parametrize("cut", [1, 2, 8])
def test_json_that_is_cut_short_is_refused(cut):
    with pytest.raises(InputError, match="cut short"):
        read_export(text_file(json.dumps([{"calls": 1}, {"calls": 2, "query": "SELECT"}])[:-cut]))


@pytest.mark.parametrize(
    "content",
    [
        '[\n{"calls": 3},\n{"calls": 4},\n]\n',
        '{"calls": 3},\n{"calls": 4},\n',
        '[{"calls": 3}, {"calls": 4},] (1 row)',
        '{"rows": [{"calls": 3}, +\n {"calls": 4},\n], "more": false}\nshop=# ',
        '[{"calls": 3, "query": "a\tb\nc"},\n// a note\n{"calls": 4, "query": "\\udc80"}];',
        '```json\n[{"calls": 3}]\n```\nAnd [the rest]:\n[{"calls": 4}]\nTime: 1.2 ms\n',
        ' [{"calls": 3}, ↵\n  {"calls": 4}]\n',
        '[{"calls": 3, "stddev_time": NaN}, {"calls": 4, "min_time":-Infinity}]',
        '[{"calls": 3, "min_time"  :  NaN}, {"calls": 4, "query": "\\uD83D\\uDE00 \\uDC80"}]',
        '[{"calls": 3, "tags": [1, "calls"]}, {"calls": "4", "query": null}]',
    ],
)
def test_what_people_and_tools_leave_around_rows(content):
    assert list(read_export(text_file(content)).calls) == [3, 4]


def test_json_without_its_start_is_refused():
    with pytest.raises(InputError, match="brackets do not pair up"):
        read_export(text_file('{"calls": 3},\n{"calls": 4}\n]\n'))


def test_many_braces_in_a_text_do_not_stall_it():
    query = "{}" * 2_000_000
    export = read_export(text_file(json.dumps([{"calls": 1, "query": query}])))
    assert list(export.text_bytes) == [len(query)]


def test_query_ids_keep_all_their_digits():
    rows = [{"calls": 1, "queryid": 2**63 - offset} for offset in (1, 2)]
    assert len(set(read_export(text_file(json.dumps(rows))).identities)) == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"calls": -2}', "line 3, column calls: found -2"),
        ('{"calls": [2]}', "line 3, column calls: found text"),
        ('{"calls": secret}', "line 3: this object is not valid JSON"),
        ('{"calls": 1e99999999999999999999}', "line 3: this object is not valid JSON"),
        (f'{{"calls": {"9" * 5000}}}', "line 3"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_row_is_refused_with_its_line(row, message):
    with pytest.raises(InputError, match=f"^file, {message}") as refusal:
        read_export(text_file(f'[\n{{"calls": 1}},\n{row}\n]\n'))
    assert "secret" not in str(refusal.value)


def test_an_endless_object_is_refused(monkeypatch):
    monkeypatch.setattr(json_events, "MAX_LINE_CHARS", 100_000)
    with pytest.raises(InputError, match="longer than 100,000 characters"):
        read_export(text_file('{"calls": 1, "query": "' + "x" * 3_000_000))
