"""The atlas: one HTML file that needs no network.

Every score, mark and ring, at every position of the switch and the slider, is computed here. The
page's script only picks among them and draws.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import jinja2
from jinja2.utils import htmlsafe_json_dumps

from scorer.atlas import shapes
from scorer.atlas.exports import changes
from scorer.atlas.plan import SIZES, RunPlan, ground
from scorer.metrics.answers import answer_shares
from scorer.metrics.keep_outs import keep_out_checks
from scorer.metrics.object_accuracy import claim_figures, claim_shares
from scorer.reporting import corpus
from scorer.reporting.corpus import READINGS, ReadingName, reading_of
from scorer.reporting.run_report import STRICT_BY, describe, earned, figures_text
from scorer.reporting.table import table_data
from scorer.reporting.unmarked_runs import unmarked_data
from scorer.rules.constraints import FULL_MARKS
from scorer.runs import LoadedRun, Run
from scorer.tasks import Score
from sightline import __version__
from sightline.bags.run_folder import RunInfo

PICTURE_BUDGET_BYTES = 30 << 20  # spent on the worst runs first, so that the page opens quickly


class _Pool:
    """Stores each distinct thing once. Most states of a run share most of their shapes."""

    def __init__(self) -> None:
        self.items: dict[Hashable, int] = {}

    def __call__(self, item: Hashable) -> int:
        return self.items.setdefault(item, len(self.items))


def atlas_data(
    runs: Sequence[Run], skipped: Sequence[str], unmarked: Sequence[LoadedRun]
) -> dict[str, Any]:
    """The export: the table's figures, and each run as `score --json` gives it."""
    return table_data(runs, per_run=True, skipped=skipped, unmarked=unmarked)


def write_atlas(
    runs: Sequence[Run],
    out: Path,
    skipped: Sequence[str] = (),
    unmarked: Sequence[LoadedRun] = (),
) -> None:
    export = atlas_data(runs, skipped, unmarked)
    taus = corpus.taus_around(export["tau"])
    sweeps = [run.task.sweep(run.trajectory.points, taus) for run in runs]
    at_each_tau = [
        [run.rescored(scores[n]) for run, scores in zip(runs, sweeps, strict=True)]
        for n in range(len(taus))
    ]
    exports = [atlas_data(rescored, skipped, unmarked) for rescored in at_each_tau]
    recordings = _recordings([*runs, *unmarked])
    pool, infos = _Pool(), [run.info for run in runs] + [run.info for run in unmarked]
    page: dict[str, Any] = {
        "taus": taus,
        "means": [
            {name: corpus.corpus_mean(runs, [s[n] for s in sweeps], name) for name in READINGS}
            for n in range(len(taus))
        ],
        "runs": [
            *(
                _run([one[n] for one in at_each_tau], [e["per_run"][n] for e in exports], pool)
                for n in range(len(runs))
            ),
            *(_unmarked(loaded, len(taus), pool) for loaded in unmarked),
        ],
        "barred": any(one.no_go for info in infos if info for one in info.keep_outs),
        "pool": list(pool.items),
        "styles": {name: style._asdict() for name, style in shapes.STYLES.items()},
        "font_px": shapes.FONT_PX,
        "label_px": shapes.LABEL_HEIGHT_PX,
        "export": export,
        "export_changes": [[*changes(export, other)] for other in exports],
        "shares": [[*_shares(other).items()] for other in exports],
        "arrivals": {index: recording.pop("arrivals") for index, recording in recordings.items()},
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "web"), autoescape=True
    )
    html = environment.get_template("atlas.html").render(
        page=_json(page),
        export=export,
        models=Counter(run["model"] for run in export["per_run"]),
        recordings={index: _json(recording) for index, recording in recordings.items()},
        version=__version__,
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(html, encoding="utf-8", errors="replace")


def _shares(figures: dict[str, Any]) -> dict[str, str]:
    """The figures at the top, but for the mean."""
    shares = claim_shares(figures["objects"]) if figures["any_instance"] else {}
    if (barred := figures["keep_outs"])["scored"]:
        shares["Keep-outs entered"] = f"{barred['entered']} of {barred['scored']}"
        shares["Of those, reported"] = str(barred["entered_said_entered"])
    if rooms := figures["rooms"]:
        shares["Right room"] = f"{rooms['right']} of {rooms['runs']}"
    if figures["answers"]:
        shares |= answer_shares(figures["answers"])
        totals = figures["scenes"].items()
        shares |= {scene: f"{t['total']:.1f} of {t['out_of']:g} points" for scene, t in totals}
    if unmarked := figures["unmarked"]:
        ends = unmarked["headlines"]
        shares["With no marks"] = ", ".join(f"{count} {end}" for end, count in ends.items())
    return shares


def _run(at_each_tau: list[Run], figures: list[dict[str, Any]], pool: _Pool) -> dict[str, Any]:
    run, scores = at_each_tau[0], [one.scored for one in at_each_tau]
    plans = {name: RunPlan(run, scores, size) for name, size in SIZES.items()}
    below = pool(ground(run.task.scene))
    return {
        "plans": {name: {"view": p.view._asdict(), "ground": below} for name, p in plans.items()},
        "states": [{name: _state(plans, s, name, pool) for name in READINGS} for s in scores],
        "told": [pool(_told(*pair)) for pair in zip(at_each_tau, figures, strict=True)],
        "strict_by": STRICT_BY[run.task.strict_by],
        "recorded": run.bag is not None,
    }


def _told(run: Run, figures: dict[str, Any]) -> Hashable:
    """What a card says at one tau: its shares, the robot's word on each keep-out, and its facts."""
    shares = {} if run.task.is_question else claim_shares(claim_figures([run]))
    said = tuple((index, check.text) for index, check in keep_out_checks(run).items() if run.info)
    return tuple(shares.items()), said, (*_ending(run.info), figures_text(figures), *run.notes)


def _unmarked(loaded: LoadedRun, taus: int, pool: _Pool) -> dict[str, Any]:
    """The switch and the slider change nothing in it."""
    from scorer.atlas.own_map import own_plans  # the message types are slow to import

    plans = own_plans(loaded).items()
    state: dict[str, Any] = {"score": None, "marks": [], "shapes": dict.fromkeys(SIZES, ())}
    facts = (*_ending(loaded.info), figures_text(unmarked_data(loaded)), *loaded.trajectory.notes)
    return {
        "plans": {
            n: {"view": v._asdict(), "ground": pool(tuple(drawn))} for n, (v, drawn) in plans
        },
        "states": [dict.fromkeys(READINGS, state)] * taus,
        "told": [pool(((), (), facts))] * taus,
        "recorded": loaded.bag is not None,
    }


def _ending(info: RunInfo | None) -> list[str]:
    if info is None:
        return []
    legs = enumerate(info.legs, start=1)
    doubts = "; ".join(f"leg {n}: {', '.join(leg.doubts)}" for n, leg in legs if leg.doubts)
    return [info.account, *[f"Doubts: {doubts}"] * bool(doubts)]


def _state(
    plans: dict[str, RunPlan], score: Score, name: ReadingName, pool: _Pool
) -> dict[str, Any]:
    reading = reading_of(score, name)
    marks = enumerate(reading.marks if reading else ())
    return {
        "score": reading.score if reading else None,
        "marks": [pool((earned(mark), describe(mark, score.task, index))) for index, mark in marks],
        "shapes": {size: [*map(pool, plan.shapes(score, name))] for size, plan in plans.items()},
    }


def _recordings(runs: Sequence[Run | LoadedRun]) -> dict[int, dict[str, Any]]:
    """By the run's index. The page parses each only when it is asked for."""
    bags = {index: run.bag for index, run in enumerate(runs) if run.bag}
    if not bags:
        return {}
    from scorer.atlas.steps import read_steps  # OpenCV and the message types are slow to import

    recordings, spent = {}, 0
    for index in sorted(bags, key=lambda index: _worst_first(runs[index])):
        recordings[index] = read_steps(bags[index], pictures=spent < PICTURE_BUDGET_BYTES)
        spent += len(_json(recordings[index]))
    return recordings


def _worst_first(run: Run | LoadedRun) -> float:
    if isinstance(run, LoadedRun):
        return FULL_MARKS if run.info and run.info.success else 0.0
    return run.score if run.score_strict is None else run.score_strict


def _json(data: Any) -> str:
    return htmlsafe_json_dumps(data, separators=(",", ":"))
