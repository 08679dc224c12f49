import runpy
from pathlib import Path

from sightline.events import Answer
from sightline.model_records import Detection, Grounding, GroundingRequest, ModelReply, Wanted

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "eyesight.py"))


def chair(box, sure, image_index=0):
    where = {"image_index": image_index, "box": box, "origin": (0, 0), "bearing": 0}
    return Detection(role="candidate", name="chair", sure=sure, **where)


def test_misses_and_false_boxes_are_counted_in_their_own_picture():
    near, far, table = (0, 0, 100, 80), (200, 0, 220, 20), (300, 0, 350, 40)
    things = [("chair", near, 0.5), ("chair", far, 0.5), ("table", table, 0.9)]
    shown = [SCRIPT["Shown"](*one) for one in (*things, ("chair", (400, 0, 500, 90), 0.05))]
    about = {"instruction": "", "step": 1, "step_text": ""}
    wanted = (Wanted(name="chair", noun="chair", text="the chair"),)
    request = GroundingRequest(id="1", look="a", pictures=2, candidates=wanted, **about)
    boxes = (chair(near, True), chair(table, False), chair(far, True, image_index=1))
    reply = ModelReply(request_id="1", model="m")
    answer = Answer(0.0, reply, Grounding(request_id="1", candidates=boxes))
    assert SCRIPT["judged"](request, answer, 0, shown) == [
        ("Things that were boxed", 100, True),
        ("Things that were boxed", 20, False),
        ("Sure boxes that were right", 100, True),
        ("Doubted boxes that were right", 50, False),
    ]
