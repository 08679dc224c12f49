"""Generate a question set of flats and offices, to check that nothing is fitted to known rooms.

    python benchmarks/make_flats.py OUT --seed 1
    sightline bench OUT --out bags/held-out

With `--furniture DIR`, a folder of Sweet Home 3D libraries such as Debian's `sweethome3d-furniture`
installs, every scene is a flat with a `world.glb` that a real detector can look at.

`--kind` makes a set for `trust.py` to judge. `keep-outs` has keep-outs that the shortest way would
break. `false` has clauses that are false of the place, and `true` has their twins, in the same
scenes. Each scene's `traits.json` says what each question was made to test.

The same seed gives the same set. It has the layout of the challenge's `questions/` folder.
"""

import argparse
import json
from itertools import cycle, islice
from pathlib import Path
from random import Random

from flats.clauses import CLAUSE_FORMS, ClauseWriter
from flats.furniture import ROOMS, Model, choose_models, write_world
from flats.keep_outs import KEEP_OUT_FORMS, KeepOutWriter
from flats.layout import FlatLayout, lay_rugs, make_plan
from flats.questions import FORMS, Made, Writer

from sightline.formats.trajectory import write_ply
from sightline.truth.scene import Box

PLANS_PER_SPARE_FORM = 40


def make_scene(
    random: Random, office: bool, count: int, models: dict[str, Model] | None = None
) -> tuple[FlatLayout, list[Made]]:
    """A plan that cannot hold enough questions is drawn again."""
    while True:
        plan = _draw_plan(random, office, models)
        writer = Writer(plan, random)
        forms = islice(cycle(random.sample(FORMS, len(FORMS))), 2 * count + 2)
        questions = list(islice(filter(None, map(writer.write, forms)), count))
        if len(questions) == count:
            return plan, questions


def make_trust_scene(
    random: Random, office: bool, numbers: range, models: dict[str, Model] | None, kind: str
) -> tuple[FlatLayout, list[Made]]:
    """The set's questions take the forms in turn, and `numbers` are this scene's places in it."""
    spare = 0.0  # forms that may be passed over, so that a scene of many questions is found too
    while True:
        plan = _draw_plan(random, office, models)
        if kind == "keep-outs" and not models:  # the libraries have no rug
            lay_rugs(plan, random)
        if kind == "keep-outs":
            write, forms = KeepOutWriter(plan, random).write_keep_out, KEEP_OUT_FORMS
        else:
            write, forms = ClauseWriter(plan, random, kind == "true").write_clause, CLAUSE_FORMS
        questions, passed_over = [], 0
        for form in islice(cycle(forms), numbers.start, None):
            if made := write(form):
                questions.append(made)
            elif (passed_over := passed_over + 1) > spare:
                break
            if len(questions) == len(numbers):
                return plan, questions
        spare += 1 / PLANS_PER_SPARE_FORM


def _draw_plan(random: Random, office: bool, models: dict[str, Model] | None) -> FlatLayout:
    if not models:
        return make_plan(random, office)
    return make_plan(random, office, ROOMS, {label: model.size for label, model in models.items()})


def write_scene(folder: Path, plan: FlatLayout, questions: list[Made]) -> None:
    folder.mkdir(parents=True)
    (folder / "object_list.txt").write_text("".join(map(_line, plan.objects)))
    (folder / "world.txt").write_text("".join(map(_line, plan.objects + plan.structure)))
    referents, traits = {}, {}
    for number, question in enumerate(questions, start=1):
        if question.traits:
            traits[f"q{number}"] = question.traits
        if question.path is None:
            continue
        write_ply(folder / f"trajectory_q{number}.ply", question.path)
        referents[f"q{number}"] = [
            {"kind": part.kind, "ids": [box.id for box in part.boxes]} for part in question.parts
        ]
    (folder / "referents.json").write_text(json.dumps(referents) + "\n")
    if traits:
        (folder / "traits.json").write_text(json.dumps(traits) + "\n")


def _line(box: Box) -> str:
    numbers = " ".join(f"{value:.4f}" for value in (*box.center, *box.size, box.yaw))
    return f'{box.id} {numbers} "{box.label}"\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", type=int, default=10, help="flats and offices, in turn")
    parser.add_argument("--questions", type=int, default=5, help="for each scene")
    parser.add_argument("--furniture", type=Path, help="a folder of .sh3f libraries")
    parser.add_argument("--kind", choices=("tours", "keep-outs", "false", "true"), default="tours")
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} already exists")
    if min(arguments.scenes, arguments.questions) < 1:
        parser.error("--scenes and --questions must be at least 1")
    entries = []
    for number in range(1, arguments.scenes + 1):
        office = number % 2 == 0 and not arguments.furniture
        name = f"{'office' if office else 'flat'}_{number}"
        random = Random(f"{arguments.seed}/{name}")
        models = choose_models(arguments.furniture, random) if arguments.furniture else None
        if arguments.kind == "tours":
            plan, questions = make_scene(random, office, arguments.questions, models)
        else:
            numbers = range(arguments.questions * (number - 1), arguments.questions * number)
            plan, questions = make_trust_scene(random, office, numbers, models, arguments.kind)
        write_scene(arguments.out / name, plan, questions)
        if models:
            write_world(arguments.out / name, plan, models, random)
        texts = [question.text for question in questions]
        entries.append({"scene": name, "questions": {"instruction_following": texts}})
        print(name, *texts, sep="\n  ", flush=True)
    (arguments.out / "questions.json").write_text(json.dumps(entries, indent=1) + "\n")


if __name__ == "__main__":
    main()
