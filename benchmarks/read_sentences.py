"""How a chat model reads the sentences that the grammar refuses, and which readings are taken.

    python benchmarks/read_sentences.py sentences.txt --base-url URL --model NAME [--replies FILE]

The file has one sentence on each line. Each reading is printed, for you to judge. With
`--replies`, the model's own words are kept in that file, and a later run reads them again from
there with no call.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.sentence import ask_parse, read_parse
from sightline.formats.text_files import read_text
from sightline.grammar import ParseError, UnsupportedError, parse
from sightline.language.read_back import read_back
from sightline.records import ModelReply, ParseRequest
from sightline.settings.load import load_settings

MAX_MEGABYTES = 4


def kept_replies(path: Path | None) -> dict[str, str]:
    lines = path.read_text().splitlines() if path and path.exists() else []
    return {entry["sentence"]: entry["reply"] for entry in map(json.loads, lines)}


def reading(text: str, client: ModelClient, replies: Path | None) -> tuple[str, str]:
    """What became of it, and the reading or the reason."""
    try:
        return "read by the grammar", read_back(parse(text))
    except UnsupportedError as error:
        return "refused with no call", str(error)
    except ParseError as error:
        request = ParseRequest(id="sentence", text=text, problem=str(error))
    if kept := kept_replies(replies).get(text):
        reply = ModelReply(request_id=request.id, model=client.settings.name, text=kept)
    else:
        reply = ask_parse(client, request)
        if replies and not reply.error:
            with replies.open("a") as file:
                print(json.dumps({"sentence": text, "reply": reply.text}), file=file)
    result = read_parse(request, reply)
    if result.instruction:
        return "read by the model", result.instruction.text
    why = result.error.removeprefix(f"{request.problem}; ")
    by = "the model" if why.startswith("the model says") else "the checks"
    return "no usable reply" if reply.error else f"refused by {by}", why


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--base-url")
    parser.add_argument("--model")
    parser.add_argument("--model-profile")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--replies", type=Path, help="a file of JSON lines")
    args = parser.parse_args()
    given = {"base_url": args.base_url, "name": args.model, "profile": args.model_profile}
    overrides = {f"model.{name}": value for name, value in given.items() if value}
    overrides |= dict(one.split("=", 1) for one in args.set)
    client, tally = ModelClient(load_settings((), overrides).model), Counter[str]()
    lines = map(str.strip, read_text(args.sentences, MAX_MEGABYTES).splitlines())
    for number, text in enumerate(filter(None, lines), start=1):
        fate, words = reading(text, client, args.replies)
        tally[fate] += 1
        print(f"{number}. {text}\n    {fate}: {words}", flush=True)
    print("; ".join(f"{fate}: {count}" for fate, count in tally.most_common()))


if __name__ == "__main__":
    main()
