import runpy
from pathlib import Path
from random import Random

from support.sim_worlds import block

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_a_decoy_is_given_only_a_noun_that_is_on_no_such_surface(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    decoys = runpy.run_path(str(BENCHMARKS / "lookalikes.py"))["decoys"]
    surfaces = [block("desk", 0, 0), block("desk", 4, 0), block("dresser", 8, 0)]
    nouns = {0: "radio", 4: "globe", 8: "toaster"}
    small = [block(noun, x, 0, (0.2, 0.2, 0.2), bottom=0.8) for x, noun in nouns.items()]
    found = {one.label: noun for one, _, noun in decoys(surfaces + small, Random(0))}
    assert (found["radio"], found["globe"]) == ("toaster", "toaster")
    assert found["toaster"] in ("radio", "globe")
