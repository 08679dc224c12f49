"""The rows of the tables of figures: what each one runs, and how its result is worded."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from agent_node.planning.costmap import route_length
from reporting.measuring import Bench, Workspace
from scorer.reporting.corpus import summary
from scorer.runs import Run
from sightline_sim.bases.body import SPEED_M_S

Cells = dict[str, str]  # by the title of a column, in any of the tables


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    tables: tuple[str, ...]
    data_sets: frozenset[str]
    measure: Callable[[Workspace], Cells]


def _missions(runs: list[Run]) -> Cells:
    figures = summary(runs)
    marks, objects, spent = figures["strict"], figures["objects"], figures["diagnostics"]
    interval = "" if marks["low"] is None else f" ({marks['low']:.2f} to {marks['high']:.2f})"
    return {
        "Marks": f"{marks['mean']:.2f}",
        "Marks (95% interval)": f"{marks['mean']:.2f}{interval}",
        "SPL": "-" if marks["spl"]["mean"] is None else f"{marks['spl']['mean']:.2f}",
        "Right object": _share(objects["right_object"], objects["destinations"]),
        "Wrongly done": f"{objects['wrongly_done']} of {objects['done']}",
        "Successes": f"{sum(run.info.success for run in runs)} of {len(runs)}",
        "Runs with a collision": str(sum(bool(run.info.collisions) for run in runs)),
        "Median calls": f"{spent['model_calls']['median']:g}",
        "Mean seconds": f"{spent['seconds']['mean']:.0f}",
    }


def _keep_outs(runs: list[Run]) -> Cells:
    counts = summary(runs)["keep_outs"]
    return {
        "Result": f"It entered {counts['entered']} of {counts['scored']}, and called "
        f"{counts['entered_said_kept']} of those `kept`. False alarms: {counts['false_alarms']}. "
        + _marks_and_time(runs)
    }


def _false_clauses(runs: list[Run]) -> Cells:
    return {"Result": _endings(runs)}


def _true_clauses(runs: list[Run]) -> Cells:
    return {"Result": f"{_endings(runs)} {_marks_and_time(runs)}"}


def _answers(runs: list[Run]) -> Cells:
    answers = summary(runs)["answers"]
    return {
        "Result": f"{answers['counts_exact']} of {answers['counts']} counts are exact. "
        f"{answers['finds_on_object']} of {answers['finds']} finds are on the right object, and "
        f"{answers['finds_by_iou']['0.5']} have a box with an IoU of 0.5 or more."
    }


def _outcomes(runs: list[Run]) -> Cells:
    counts = Counter(run.info.outcome for run in runs)
    ways = [f"{counts[way]} `{way}`" for way in ("completed", "gave_up", "timed_out", "failed")]
    return {"Result": f"Of {len(runs)} missions: {', '.join(ways)}."}


def _endings(runs: list[Run]) -> str:
    """Each of these sentences has one leg."""
    states = Counter(run.info.legs[0].state for run in runs)
    counts = [f"{states.pop(state, 0)} `{state}`" for state in ("done", "unsure", "missed")]
    counts += [f"{states.total()} cut short"] if states else []
    return f"Of {len(runs)}: {', '.join(counts)}."


def _marks_and_time(runs: list[Run]) -> str:
    cells = _missions(runs)
    return f"A mission averages {cells['Marks']} marks and {cells['Mean seconds']} s."


def _after_a_tour(name: str, title: str, bench: Bench, passes: int = 1) -> Row:
    """The errands start from the place of the first pass's tour."""

    def measure(space: Workspace) -> Cells:
        tours = space.tours(name, bench.data_set, bench.explored or (), passes)
        runs = space.runs(bench)
        cells, objects = _missions(runs), summary(runs)["objects"]
        bare_s = sum(route_length(run.task.reference[:, :2]) for run in runs) / SPEED_M_S
        failed = sum(run.info.outcome == "failed" for run in runs)
        return {
            "Result": f"{tours} Then {cells['Successes']} errands succeed and {failed} fail, with "
            f"{cells['Marks']} marks and an SPL of {cells['SPL']}, in "
            f"{sum(run.info.mission_seconds for run in runs) / bare_s:.2f} times the reference at "
            f"full speed. Of their destinations, {cells['Right object']} are the right object, and "
            f"{objects['done']} are `done`, {objects['wrongly_done']} of them wrongly."
        }

    return Row(name, title, _OTHER, frozenset({bench.data_set}), measure)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "0 of 0"


def _drops(space: Workspace, name: str, *options: str) -> Cells:
    rooms = ("made", space.out / name, "--seed", space.seed, "--rooms", 3)
    totals = space.printed(name, "drops.py", *rooms, *options)
    return {
        "Result": "In {runs} runs it fell or collided {falls_and_collisions} times. It arrived in "
        "{arrived} of the {passable} that have a way round. Its centre came within "
        "{nearest_m:.2f} m of an edge.".format_map(totals)
    }


def _step_time(space: Workspace, name: str, *command: object) -> Cells:
    timing = space.printed(name, *command)
    return {
        "Result": f"{timing['p95_ms']:.0f} ms at the 95th percentile, and "
        f"{timing['median_ms']:.0f} ms at the median, over {timing['steps']} steps."
    }


def _benched(
    name: str,
    title: str,
    tables: tuple[str, ...],
    describe: Callable[[list[Run]], Cells],
    *benches: Bench,
) -> Row:
    def measure(workspace: Workspace) -> Cells:
        return describe([run for bench in benches for run in workspace.runs(bench)])

    data_sets = frozenset(bench.data_set for bench in benches if bench.data_set)
    return Row(name, title, tables, data_sets, measure)


_MISSIONS, _HEADLINE, _OTHER = ("missions",), ("missions", "headline"), ("other",)
_INSTRUCTIONS = ("--only", "*/instruction")
_QUESTIONS = ("--only", "*/count", "--only", "*/find")
_THRICE = ("--passes", "3")
_PANORAMA = ("--robot", "panorama", "--settings", "config/challenge.yaml")
_LOCAL = ("--model-profile", "local", "--noise", "none", "--set", "sim.call_s=1.5")
_LOCAL_SETTINGS = ("model.profile=local", "sim.noise=none", "sim.call_s=1.5")
_CHALLENGE = Bench("challenge", (*_INSTRUCTIONS, *_THRICE), "challenge")
_PRACTICE = Bench("practice", (*_INSTRUCTIONS, *_THRICE), "practice")
_SITES = Bench("sites", _INSTRUCTIONS, "sites")
_OFFICE = (*_INSTRUCTIONS, "--passes", "5")

ROWS = (
    _benched(
        "local",
        "The local detector, in furnished homes",
        _HEADLINE,
        _missions,
        Bench("local", (*_INSTRUCTIONS, *_LOCAL), "homes"),
    ),
    _benched(
        "field",
        "The stand-in, in furnished homes, with `field` errors",
        _MISSIONS,
        _missions,
        Bench("field", (*_INSTRUCTIONS, "--noise", "field"), "homes"),
    ),
    _benched(
        "challenge",
        "The stand-in, on the challenge's instructions",
        _HEADLINE,
        _missions,
        _CHALLENGE,
    ),
    _benched(
        "practice", "The stand-in, on generated instructions", _HEADLINE, _missions, _PRACTICE
    ),
    _benched(
        "both", "The stand-in, on both of those sets", _MISSIONS, _missions, _CHALLENGE, _PRACTICE
    ),
    _benched(
        "panorama",
        "The stand-in, on the challenge's instructions and its robot",
        _HEADLINE,
        _missions,
        Bench("panorama", (*_INSTRUCTIONS, *_THRICE, *_PANORAMA), "challenge"),
    ),
    _benched(
        "panorama-practice",
        "The stand-in, on generated instructions and the challenge's robot",
        _MISSIONS,
        _missions,
        Bench("panorama-practice", (*_INSTRUCTIONS, *_THRICE, *_PANORAMA), "practice"),
    ),
    _after_a_tour(
        "office-tour",
        "Exploring the twelve-room office five times, and errands after that",
        Bench("office-tour", (*_INSTRUCTIONS, *_THRICE), "offices", explored=()),
        passes=5,
    ),
    Row(
        "mapped-tour",
        "The same five tours, with a given map",
        _OTHER,
        frozenset({"offices"}),
        lambda space: {"Result": space.tours("mapped-tour", "offices", ["sim.give_map=true"], 5)},
    ),
    _after_a_tour(
        "sites-tour",
        "Exploring each site, and errands after that",
        Bench("sites-tour", _INSTRUCTIONS, "sites", explored=()),
    ),
    _after_a_tour(
        "local-tour",
        "Exploring each home with the local detector, and errands after that",
        Bench("local-tour", (*_INSTRUCTIONS, *_LOCAL), "homes", explored=_LOCAL_SETTINGS),
    ),
    _benched(
        "sites", "The stand-in, in three sites that others made", _MISSIONS, _missions, _SITES
    ),
    _benched(
        "office",
        "The stand-in, in the twelve-room office",
        _MISSIONS,
        _missions,
        Bench("office", _OFFICE, "offices"),
    ),
    _benched(
        "mapped-office",
        "The same, with a given map",
        _MISSIONS,
        _missions,
        Bench("mapped-office", (*_OFFICE, "--set", "sim.give_map=true"), "offices"),
    ),
    _benched("sites-outcomes", "How the missions in the sites ended", _OTHER, _outcomes, _SITES),
    _benched(
        "keep-outs",
        "Keep-outs that lie on the shortest way, with no filter in Nav2",
        _OTHER,
        _keep_outs,
        Bench("keep-outs", generated="keep-outs"),
    ),
    _benched(
        "false-clauses",
        "Sentences whose clause is false of the place",
        _OTHER,
        _false_clauses,
        Bench("false-clauses", generated="false"),
    ),
    _benched(
        "true-clauses",
        "Sentences whose clause is true of the place",
        _OTHER,
        _true_clauses,
        Bench("true-clauses", generated="true"),
    ),
    _benched(
        "questions",
        "The challenge's counts and finds, on the Nav2 robot",
        _OTHER,
        _answers,
        Bench("questions", _QUESTIONS, "challenge"),
    ),
    _benched(
        "panorama-questions",
        "The challenge's counts and finds, on its robot",
        _OTHER,
        _answers,
        Bench("panorama-questions", (*_QUESTIONS, *_PANORAMA), "challenge"),
    ),
    Row(
        "drops",
        "A drop on the shortest way, on the Nav2 robot",
        _OTHER,
        frozenset(),
        lambda space: _drops(space, "drops"),
    ),
    Row(
        "shiny-drops",
        "The same, when 30% of the floor gives no depth",
        _OTHER,
        frozenset(),
        lambda space: _drops(space, "shiny-drops", "--set", "sim.shiny_floor=0.3"),
    ),
    Row(
        "panorama-drops",
        "A drop on the shortest way, on the challenge's robot",
        _OTHER,
        frozenset(),
        lambda space: _drops(space, "panorama-drops", "--settings", "config/challenge.yaml"),
    ),
    Row(
        "step-room",
        "The robot's own work in a step, in the challenge's rooms",
        _OTHER,
        frozenset({"challenge"}),
        lambda space: _step_time(space, "step-room", "step_time.py", space.data_sets["challenge"]),
    ),
    Row(
        "step-floor",
        "The same work on a remembered floor of 100 x 100 m, with 5,000 things",
        _OTHER,
        frozenset(),
        lambda space: _step_time(space, "step-floor", "large_place.py"),
    ),
)
