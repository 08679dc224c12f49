"""The parts of the loop that the `use_*` settings choose between, chosen once for a mission."""

from dataclasses import dataclass

from agent_node.deciding.strategies import baseline, full
from agent_node.deciding.strategies.roles import LookSchedule, Resolver, Retention, Router, Searcher
from sightline.instruction import QUESTIONS, Instruction
from sightline.settings.mission import MissionSettings


@dataclass(frozen=True)
class Strategies:
    retention: Retention
    resolver: Resolver
    searcher: Searcher
    schedule: LookSchedule
    router: Router
    asks_ahead: bool  # each question also names the later legs' things
    overlaps: bool  # the robot goes on while the model answers
    thorough: bool  # any picture that may show something is worth its turn
    checks_crops: bool  # a doubted thing is asked about directly before its leg is done
    has_priors: bool  # a noun says how large its thing should be


def choose_strategies(settings: MissionSettings, instruction: Instruction) -> Strategies:
    """A count and a keep-out both suffer from fewer pictures."""
    uses, in_turn = settings.uses, settings.dry_run or instruction.legs[-1].kind in QUESTIONS
    overlaps = settings.ask_while_driving and uses("economy") and uses("memory") and not in_turn
    return Strategies(
        retention=full.KeepEverything() if uses("memory") else baseline.KeepLastLook(),
        resolver=full.Posterior() if uses("clauses") else baseline.FirstClause(),
        searcher=full.NextBestView() if uses("frontiers") else baseline.Wander(),
        schedule=full.LookWhenUseful() if uses("economy") else baseline.LookAtEveryStop(),
        router=full.OwnSide() if uses("routes") else baseline.NearestFloor(),
        asks_ahead=uses("sightings"),
        overlaps=overlaps,
        thorough=not overlaps or bool(instruction.keep_outs),
        checks_crops=uses("memory"),
        has_priors=uses("class_prior"),
    )
