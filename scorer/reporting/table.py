"""The corpus as text, Markdown, CSV or JSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from scorer.metrics import costs, keep_outs
from scorer.metrics.answers import IOU_ASSUMED, POINTS, answer_shares
from scorer.metrics.object_accuracy import claim_shares
from scorer.reporting import corpus
from scorer.reporting.corpus import READINGS, Figures
from scorer.reporting.run_report import STRICT_BY, document, printable, run_data
from scorer.reporting.text_tables import TextTable, csv_text, markdown, markdown_table, plain_table
from scorer.reporting.unmarked_runs import unmarked_data, unmarked_figures
from scorer.rules.constraints import NEAR_MISS_M
from scorer.rules.referents import STRICT_LIMITS
from scorer.runs import LoadedRun, Run

Format = Literal["text", "markdown", "csv", "json"]
TITLES = {"strict": "Strict", "any_instance": "Any instance"}
DIAGNOSTICS = {
    "ndtw": "nDTW",
    "path_m": "Path, m",
    "seconds": "Time, s",
    "model_calls": "Model calls",
}
RUN_COLUMNS = ("scene", "question", "pass", "score_strict", "score", "strict_by", "model")
SPL_COLUMNS = ("spl_strict", "spl")
OBJECT_COLUMNS = ("right_object", "destinations", "wrongly_done", "done")
RUN_COLUMNS_MORE = ("outcome", *DIAGNOSTICS, "incomplete", "path", "instruction")


def table_text(runs: Sequence[Run]) -> str:
    return render(table_data(runs), "text")


def table_data(
    runs: Sequence[Run],
    *,
    strict_only: bool = False,
    sweep: bool = False,
    against: Sequence[Run] = (),
    per_run: bool = False,
    skipped: Sequence[str] = (),
    unmarked: Sequence[LoadedRun] = (),
) -> Figures:
    """What every format shows, and what JSON holds."""
    readings = READINGS[:1] if strict_only else READINGS
    data = corpus.summary(runs, readings) | {"skipped": list(skipped)}
    data["costs"] = costs.cost_figures(runs)
    data["unmarked"] = unmarked_figures(unmarked)
    if sweep and runs:
        data["sweep"] = corpus.sweep(runs, readings)
    if against:
        data["comparison"] = corpus.compare(runs, against, readings)
    if per_run:
        data["per_run"] = [*map(run_data, runs), *map(unmarked_data, unmarked)]
    return document(**data)


def render(data: Figures, form: Format) -> str:
    if form == "json":
        return json.dumps(data, indent=2)
    if form == "csv":
        return _csv(data)
    draw, escape = (plain_table, printable) if form == "text" else (markdown_table, markdown)
    before, after = (
        "\n".join(("" if form == "text" else "- ") + escape(line) for line in lines)
        for lines in (_heading(data), _footnotes(data))
    )
    return "\n\n".join(filter(None, [before, *(draw(table) for table in _tables(data)), after]))


def _heading(data: Figures) -> Iterator[str]:
    if unmarked := data["unmarked"]:
        yield f"Runs with no marks: {unmarked['runs']}. Their model: {_counted(unmarked['models'])}"
    if not data["runs"]:
        return
    yield f"Runs: {data['runs']}. Questions: {data['questions']}. tau: {data['tau']:g} m."
    yield f"Model: {_counted(data['models'])}"
    if data["setups"]:
        yield f"Simulated: {_counted(data['setups'])}"
    sources = {
        STRICT_BY.get(by, "absent, for want of a reference"): n
        for by, n in data["strict_by"].items()
    }
    yield f"Strict: {_counted(sources)}"


def _footnotes(data: Figures) -> Iterator[str]:
    if data["strict"] and data["strict"]["worst_miss_run"]:
        yield f"The worst strict miss is in {data['strict']['worst_miss_run']}"
    if comparison := data.get("comparison"):
        yield f"The other runs' model: {_counted(comparison['models'])}"
        yield f"Questions in one set only, and so left unpaired: {comparison['unpaired_questions']}"
    if (each := data["strict"]) and each["spl"]["runs"] < each["runs"]:
        yield f"Runs with no reference, and so in no SPL: {each['runs'] - each['spl']['runs']}"
    if data["incomplete_runs"]:
        yield f"Runs scored from a file that was cut off: {data['incomplete_runs']}"
    if doubtful := data["doubtful_runs"]:
        yield f"Runs that may not be in the scene's frame: {len(doubtful)}, such as {doubtful[0]}"
    yield from data["unmarked"]["not_marked"] if data["unmarked"] else ()
    if data["skipped"]:
        yield f"Files that could not be scored, and are in no figure: {len(data['skipped'])}"
    for path in data["rooms"]["wrong_runs"] if data["rooms"] else ():
        yield f"Not in the right room: {path}"
    if data["answers"]:
        yield from (f"Wrong answer in {line}" for line in data["answers"]["wrong_runs"])
        yield IOU_ASSUMED
    yield from (f"Unscored in {line}" for line in data["unscored"])
    if data["diagnostics"]:
        yield from (f"Limit of the strict reading: {limit}" for limit in STRICT_LIMITS)


def _tables(data: Figures) -> Iterator[TextTable]:
    names = [name for name in READINGS if name in data]
    titles = [TITLES[name] for name in names]

    def row(label: str, source: Figures, cell: Callable[[Figures], str]) -> list[str]:
        return [label, *(cell(source[name]) if source[name] else "-" for name in names)]

    if data["diagnostics"]:  # some run is of an instruction
        yield TextTable(
            ["", *titles], [row(label, data, cell) for label, cell in _READING_ROWS.items()]
        )
        shares = claim_shares(data["objects"])
        yield TextTable(
            ["What the robot took for each destination", ""], [*map(list, shares.items())]
        )
        if data["keep_outs"]["scored"]:
            rows = [[title, str(data["keep_outs"][n])] for n, title in keep_outs.TITLES.items()]
            yield TextTable(["Keep-outs, and the robot's word on them", ""], rows)
        yield TextTable(["Between the readings", ""], _ambiguity_rows(data))
        yield _diagnostics_table("Diagnostic", data["diagnostics"])
    if rooms := data["rooms"]:
        rows = [
            ["Ended in the right room", _share(rooms["right"], rooms["runs"])],
            ["Called done elsewhere", str(rooms["wrongly_done"])],
        ]
        yield TextTable(["Room questions", ""], rows)
        yield _diagnostics_table("Of room questions", rooms["diagnostics"])
    yield from _answer_tables(data)
    yield from _cost_tables("Cost", data["costs"])
    if unmarked := data["unmarked"]:
        titled = {"headlines": "Outcome", "legs": "Leg", "keep_outs": "Keep-out"}
        rows = [
            [f"{title}: {state}", _share(count, sum(unmarked[name].values()))]
            for name, title in titled.items()
            for state, count in unmarked[name].items()
        ]
        yield TextTable(["With no marks, by the robot's own word", ""], rows)
        yield _diagnostics_table("Of runs with no marks", unmarked["diagnostics"])
        yield from _cost_tables("Cost of runs with no marks", unmarked["costs"])
    if "sweep" in data:
        rows = [row(f"{step['tau']:.2f}", step, _interval) for step in data["sweep"]]
        yield TextTable(["tau, m", *titles], rows)
    if "comparison" in data:
        rows = [row(label, data["comparison"], cell) for label, cell in _COMPARISON_ROWS.items()]
        yield TextTable(["Paired by question", *titles], rows)
    if "per_run" in data:
        columns = _run_columns(data, (*RUN_COLUMNS, *SPL_COLUMNS, *OBJECT_COLUMNS, "path"))
        if data["keep_outs"]["scored"]:
            columns.insert(-1, "keep_outs")
        if data["answers"]:
            columns.insert(-1, "answer")
        if not data["runs"]:
            spent = ("path_m", "seconds", "model_calls", *costs.TITLES)
            answers = ["answer"] * any(run["answer"] for run in data["per_run"])
            columns = ["headline", *spent, "keep_outs", *answers, "path", "instruction"]
        rows = [[_named_cell(name, run[name]) for name in columns] for run in _flat_runs(data)]
        yield TextTable(columns, rows)


_READING_ROWS: dict[str, Callable[[Figures], str]] = {
    "Mean of 6 [95% interval]": lambda f: _interval(f),
    "SPL [95% interval]": lambda f: _interval(f["spl"]),
    "Full marks": lambda f: _share(f["full_marks"], f["runs"]),
    "Mean of each pass": lambda f: _first([_cell(mean) for mean in f["pass_means"].values()]),
    "Questions identical across passes": lambda f: _share(
        f["identical_questions"], f["repeated_questions"]
    ),
    "Missed destinations": lambda f: _share(f["missed_destinations"], f["destinations"]),
    f"Of those, within {NEAR_MISS_M:g} m of passing": lambda f: _share(
        f["near_misses"], f["missed_destinations"]
    ),
    "Worst miss, m beyond the limit": lambda f: _cell(f["worst_miss_m"]),
    "Unscored constraints": lambda f: str(f["unscored_constraints"]),
}
_COMPARISON_ROWS: dict[str, Callable[[Figures], str]] = {
    "Questions": lambda f: str(f["questions"]),
    "These runs": lambda f: _cell(f["these"]),
    "The others": lambda f: _cell(f["others"]),
    "Difference [95% interval]": lambda f: _interval(f["difference"], "+"),
    "Better / same / worse": lambda f: f"{f['better']} / {f['same']} / {f['worse']}",
}


def _answer_tables(data: Figures) -> Iterator[TextTable]:
    if not (answers := data["answers"]):
        return
    yield TextTable(["Answers", ""], [*map(list, answer_shares(answers).items())])
    rows = [
        [
            scene,
            *(_cell(points.get(name)) for name in POINTS),
            f"{points['total']:.2f} of {points['out_of']:g}",
        ]
        for scene, points in data["scenes"].items()
    ]
    yield TextTable(
        ["Points of a scene", *(f"{name.capitalize()}s" for name in POINTS), "Total"], rows
    )


def _diagnostics_table(title: str, figures: Figures) -> TextTable:
    rows = [
        [DIAGNOSTICS[name], _cell(figure["mean"]), _cell(figure["median"]), str(figure["runs"])]
        for name, figure in figures.items()
        if name in DIAGNOSTICS
    ]
    return TextTable([title, "Mean", "Median", "Runs"], rows)


def _cost_tables(title: str, figures: Figures) -> Iterator[TextTable]:
    columns = ("total", "mean", "median")
    rows = [
        [costs.TITLES[name], *(_named_cell(name, figure[c]) for c in columns), str(figure["runs"])]
        for name, figure in figures.items()
        if figure["runs"]
    ]
    if rows:
        yield TextTable([title, *map(str.capitalize, columns), "Runs"], rows)


def _ambiguity_rows(data: Figures) -> list[list[str]]:
    both, strict = data["ambiguity"], data["strict"] or {"runs": 0, "destinations": 0}
    shares = {
        "Runs that differ": (both["runs_that_differ"], strict["runs"]),
        "Destinations credited on a rival": (both["credited_on_rival"], strict["destinations"]),
        "Ambiguous destinations": (both["ambiguous_destinations"], both["destinations"]),
    }
    return [[label, _share(*share)] for label, share in shares.items()]


def _run_columns(data: Figures, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name not in ("score", "spl") or "any_instance" in data]


def _flat_runs(data: Figures) -> Iterator[Figures]:
    for run in data["per_run"]:
        counts = run["objects"]
        unknown = run["score"] is None or (counts["unknown"] and not counts["destinations"])
        barred = (c for c in run["constraints"] if c["kind"].startswith("avoid"))
        both = (
            f"{c['verdict_strict'] or c['verdict']} (said {c['reported'] or 'nothing'})"
            for c in barred
        )
        said = (f"said {report['state']}" for report in run.get("keep_outs", ()))
        run = run | {"keep_outs": ", ".join([*both, *said]) or None}
        if answer := run["answer"]:
            run |= {"answer": answer["text"], "score": None, "score_strict": None}
        yield run | {name: None if unknown else counts[name] for name in OBJECT_COLUMNS}


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)


def _named_cell(name: str, value: Any) -> str:
    return costs.dollars(value) if name == "cost_usd" and value is not None else _cell(value)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "-"


def _interval(figure: Figures, sign: str = "") -> str:
    if figure["mean"] is None:
        return "-"
    mean, low, high = (format(figure[name] or 0, f"{sign}.2f") for name in ("mean", "low", "high"))
    return mean if figure["low"] is None else f"{mean} [{low}, {high}]"


def _first(cells: list[str], most: int = 10) -> str:
    return ", ".join(cells[:most]) + (", ..." if len(cells) > most else "")


def _counted(counts: dict[str, int]) -> str:
    if len(counts) == 1:
        return next(iter(counts))
    return "; ".join(f"{name} ({count})" for name, count in counts.items())


def _csv(data: Figures) -> str:
    """One rectangle: a row for each run if those were asked for, and else for each figure."""
    rows: list[Sequence[Any]]
    if "per_run" in data:
        columns = _run_columns(data, RUN_COLUMNS + RUN_COLUMNS_MORE)
        limits = " ".join(STRICT_LIMITS)
        columns += ["strict_limits", *OBJECT_COLUMNS, "keep_outs", "answer"]
        *spent, pictures = costs.TITLES
        columns += [*spent, *_run_columns(data, SPL_COLUMNS), pictures]  # new columns go last
        runs = (run | {"strict_limits": limits} for run in _flat_runs(data))
        rows = [columns, *([run[name] for name in columns] for run in runs)]
    else:
        rows = _figure_rows(data)
    return csv_text(rows)


def _figure_rows(data: Figures) -> list[Sequence[Any]]:
    columns = [*(name for name in READINGS if name in data), "value"]
    figures: dict[str, dict[str, Any]] = {}
    if "sweep" in data:
        by_tau = {f"{s['tau']:g}": {n: s[n] for n in columns[:-1]} for s in data["sweep"]}
        data = data | {"sweep": by_tau}
    for keys, value in _leaves(data, ()):
        column = next((key for key in keys if key in READINGS), "value")
        if name := ".".join(key for key in keys if key != column):
            figures.setdefault(name, {})[column] = value
    rows = ([name, *(cells.get(column) for column in columns)] for name, cells in figures.items())
    return [["figure", *columns], *rows]


def _leaves(node: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node, start=1):
            yield from _leaves(child, (*keys, str(key)))
    else:
        yield keys, node
