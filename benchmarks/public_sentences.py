"""How many sentences of a public set the grammar accepts, with no model.

    python benchmarks/public_sentences.py ALFRED/data/json_2.1.0/valid_unseen --draw 100
    python benchmarks/public_sentences.py open-eqa/data/open-eqa-v0.json

Of ALFRED (Shridhar et al., 2020) it takes the steps that people wrote for a `GotoLocation`, and of
OpenEQA (Majumdar et al., 2024) every question. A drawn reading is for you to judge.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from sightline.grammar import ParseError, parse
from sightline.language.read_back import read_back


def alfred_steps(split: Path) -> Iterator[str]:
    for path in sorted(split.rglob("traj_data.json")):
        episode = json.loads(path.read_text())
        actions = [step["discrete_action"]["action"] for step in episode["plan"]["high_pddl"]]
        for written in episode["turk_annotations"]["anns"]:
            steps = zip(actions, written["high_descs"], strict=False)
            yield from (text.strip() for action, text in steps if action == "GotoLocation")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path, help="a split of ALFRED, or OpenEQA's file")
    parser.add_argument("--draw", type=int, default=0, help="print so many accepted readings")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.source.is_dir():
        sentences = list(alfred_steps(args.source))
    else:
        sentences = [entry["question"] for entry in json.loads(args.source.read_text())]
    accepted = []
    for text in sentences:
        try:
            accepted.append(parse(text))
        except ParseError:
            continue
    for number, one in enumerate(random.Random(args.seed).sample(accepted, args.draw), start=1):
        print(f"{number}. {one.text}\n    {read_back(one)}")
    print(f"{len(accepted)} of {len(sentences)} accepted: {len(accepted) / len(sentences):.1%}")


if __name__ == "__main__":
    main()
