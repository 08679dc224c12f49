import itertools
import json

import pytest
from support.scoring import TO_SOFA, TOUR, write_set

from sightline.errors import InputError
from sightline.truth.questions import find_question, read_questions


def test_questions_are_numbered_straight_through_their_types(tmp_path):
    room = write_set(tmp_path)
    found = [(q.scene, q.id, q.text, q.reference) for q in read_questions(tmp_path)]
    assert found == [
        ("room", "q2", TOUR, room / "trajectory_q2.ply"),
        ("room", "q3", TO_SOFA, None),
    ]


def test_only_a_scene_with_a_world_can_be_driven(tmp_path):
    room = write_set(tmp_path)
    assert not find_question(room, "q2").drivable
    (room / "world.txt").touch()
    assert find_question(room, "q2").drivable


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_set_as_people_save_it(tmp_path, encoding):
    write_set(tmp_path)
    clean, file = read_questions(tmp_path), tmp_path / "questions.json"
    text = json.dumps(json.loads(file.read_text()), indent=2).replace("\n", "\r\n\r\n")
    text = text.replace("instruction_following", "Instruction Following").replace(
        "Go to", " Go  to"
    )
    file.unlink()
    (tmp_path / "Questions.JSON").write_bytes(text.replace('"scene"', '"Scene"').encode(encoding))
    assert read_questions(tmp_path) == clean


def test_a_question_is_found_by_its_number(tmp_path, monkeypatch):
    room = write_set(tmp_path)
    assert {find_question(room, name).text for name in ("q3", "Q3", " 3")} == {TO_SOFA}
    assert find_question(room, "q1", text=TO_SOFA).id == "q3"
    assert find_question(room, "q1").type == "count"
    with pytest.raises(InputError, match="no question 'q9'; it has q1, q2, q3"):
        find_question(room, "q9")
    monkeypatch.chdir(room)
    assert find_question(type(room)("."), "q3").text == TO_SOFA


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{]", "not valid JSON"),
        ("{}", "expected a list"),
        ("[3]", "entry 1: expected"),
        ('[{"scene": "../up", "questions": {}}]', "not the name of a folder"),
        ('[{"scene": "a", "questions": {"numerical": "How many?"}}]', "not a list of sentences"),
        (
            '[{"scene": "a", "questions": {"riddles": ["How many?"]}}]',
            "no question is of the type",
        ),
        ('[{"scene": "a", "questions": {}}, {"scene": "a", "questions": {}}]', "listed twice"),
    ],
)
def test_a_bad_set_is_named(tmp_path, text, cause):
    (tmp_path / "questions.json").write_text(text)
    with pytest.raises(InputError, match=rf"questions\.json: .*{cause}"):
        read_questions(tmp_path)


GROUPS = {"numerical": ["n"], "object_reference": ["o1", "o2"], "instruction_following": ["i"]}


@pytest.mark.parametrize(
    ("files", "texts"),
    [
        ({}, ["n", "o1", "o2", "i"]),
        ({"trajectory_q4.ply": ""}, ["n", "o1", "o2", "i"]),
        ({"trajectory_q1.ply": ""}, ["i", "n", "o1", "o2"]),
        ({"referents.json": '{"q1": []}'}, ["i", "n", "o1", "o2"]),
        ({"answers.json": '{"q1": {"id": 7}, "q4": {"count": 2}}'}, ["o1", "o2", "i", "n"]),
    ],
)
def test_the_order_of_the_keys_renumbers_nothing(tmp_path, files, texts):
    for number, kinds in enumerate(itertools.permutations(GROUPS)):
        (scene := tmp_path / str(number) / "a").mkdir(parents=True)
        for name, text in files.items():
            (scene / name).write_text(text)
        entry = {"scene": "a", "questions": {kind: GROUPS[kind] for kind in kinds}}
        (scene.parent / "questions.json").write_text(json.dumps([entry]))
        assert [find_question(scene, f"q{n}").text for n in (1, 2, 3, 4)] == texts
