import json
import math
from importlib import import_module

import pytest
from support.sim_worlds import Drive, block, room, sim_settings
from support.tours import ROOT, film, write_tour

from sightline_sim.fake_vlm.stand_in_server import MODEL_NAME, StandInServer


def thing(number, label, x, y, **more):
    place = {"centre": [x, y, 0.4], "size": [0.5, 0.5, 0.8], "heading": 0.0}
    return {"id": number, "label": label, **place, **more}


def write_truth(tour, objects, **more):
    nouns = sorted({one["label"] for one in objects})
    truth = {"nouns": nouns, "absent": ["bed"], "ignore": [], "objects": objects, "questions": []}
    (tour / "objects.json").write_text(json.dumps(truth | more))


@pytest.fixture
def tours(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("tours")


def test_a_duplicate_is_wrong_and_what_is_hard_or_ignored_is_neither(tours, tmp_path):
    chairs = [thing(0, "chair", 0, 0), thing(1, "chair", 3, 0), thing(2, "chair", 6, 0, hard=True)]
    tables = [thing(3, "table", 0, 5), thing(4, "foosball table", 3, 5)]
    write_truth(tmp_path, chairs + tables, ignore=[{"x": [8, 10], "y": [-1, 1]}])
    beliefs = {
        "chair": [(0, 0, 0.4), (0.5, 0, 0.4), (3, 0, 1.2), (6, 0, 0.4), (9, 0, 0.4)],
        "table": [(0, 5, 0.4), (3, 5, 0.4)],
        "foosball table": [(3, 5, 0.4)],
        "bed": [(0, 0, 0.4)],
    }
    marks = tours.Truth(tmp_path).marks(beliefs)
    assert (marks["chair"], marks["table"], marks["bed"]) == ((1, 2, 1), (1, 0, 0), (0, 1, 0))
    assert tours.total([*marks.values()]).f1 == pytest.approx(0.6)


def test_both_methods_are_judged_in_one_run_and_a_cache_saves_asking_again(
    tours, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(tours, "apart", lambda work, *given: work(*given))  # a process is slow
    drive = Drive(room(block("chair", 2, 0), half=3.0))
    views = film(drive, [(0, y, math.atan2(-y, 2)) for y in (-0.9, -0.3, 0.3, 0.9)])
    tour = write_tour(tmp_path / "tour", views)
    find = {"kind": "find", "text": "Find the chair.", "id": 0}
    write_truth(tour, [thing(0, "chair", 2, 0)], questions=[find])
    calls = []
    with StandInServer(drive.stand_in, sim_settings().sim, calls.append) as server:
        values = [f"base_url={server.base_url}", f"model.name={MODEL_NAME}", "picture_format=png"]
        command = ["tours.py", str(tour), f"--cache={tmp_path / 'cache'}"]
        monkeypatch.setattr("sys.argv", command + [f"--set={value}" for value in values])
        tours.main()
    told = capsys.readouterr().out
    learnt, clustered, again, too_few = (line.split()[2:] for line in told.splitlines()[2:])
    assert learnt[:5] == ["learn", "1.00", "1.00", "1.00", "1/1"] and clustered[3] == "1.00"
    assert again[-1] == "*" and len(calls) == 2 * len(views) and too_few[3] == "0.00"
