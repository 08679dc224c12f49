"""A damaged record of a bag, or a damaged `run.json`, is read or is refused in one line."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support.properties import EDITS, altered, attempt, examples, mangled, refused_or
from support.recorded import every_event

from sightline import topics
from sightline.bags import cdr, wire
from sightline.bags.run_folder import RUN_JSON, read_run

quick = examples(100)
RUN = json.loads((Path(__file__).parents[3] / "bags" / "example" / RUN_JSON).read_bytes())
SENT = [list(wire.encode(event)) for event in every_event()]


def assert_read_or_refused(messages):
    decoder = wire.Decoder()
    events = refused_or(lambda: [one for message in messages for one in decoder.feed(*message)])
    assert events is None or all(isinstance(event, wire.Event) for event in events)


@quick
@given(st.sampled_from(SENT), st.data())
def test_a_record_with_an_odd_field(sent, data):
    *arrays, (topic, record) = sent
    fields = data.draw(altered(json.loads(cdr.unpack(record, topics.STRING).data)))
    assert_read_or_refused([*arrays, (topic, cdr.string(json.dumps(fields)))])


@quick
@given(st.sampled_from(SENT), st.integers(0, 9), EDITS)
def test_a_message_with_damaged_bytes(sent, which, edits):
    chosen = sent[which % len(sent)]
    assert_read_or_refused([(m[0], mangled(m[1], edits)) if m is chosen else m for m in sent])


@quick
@given(fields=altered(RUN))
def test_run_json(tmp_path_factory, fields):
    file = tmp_path_factory.getbasetemp() / RUN_JSON
    if info := attempt(lambda _: read_run(file.parent), file, json.dumps(fields).encode()):
        assert info.headline and isinstance(info.success, bool)
