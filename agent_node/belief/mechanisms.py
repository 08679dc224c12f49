"""Which mechanisms a mission uses. The `baseline` policy is the same loop with most of them off."""

from dataclasses import dataclass

from sightline.instruction import QUESTIONS, TOURS, Instruction
from sightline.settings import Settings


@dataclass(frozen=True)
class Mechanisms:
    # The `use_*` settings.
    sightings: bool
    class_prior: bool
    memory: bool
    clauses: bool
    frontiers: bool
    routes: bool
    economy: bool
    # And what follows from them.
    crops: bool  # a doubted thing is asked about directly before its leg is done
    overlap: bool  # the robot goes on while the model answers
    every_picture: bool  # any picture that may show something is worth its turn
    spares_calls: bool  # only pictures that show something new are sent, in few calls

    @classmethod
    def of(cls, settings: Settings, instruction: Instruction) -> "Mechanisms":
        """A keep-out, a tour, the box of a find and a local detector gain from repeated views."""
        mission, is_local = settings.mission, settings.model.backend == "local"
        asks = any(leg.kind in QUESTIONS and leg.kind != "judge" for leg in instruction.legs)
        surveys = any(leg.kind in (*TOURS, "find") for leg in instruction.legs)
        uses, in_turn = mission.uses, mission.dry_run or asks
        overlap = mission.ask_while_driving and uses("economy") and uses("memory") and not in_turn
        return cls(
            sightings=uses("sightings"),
            class_prior=uses("class_prior"),
            memory=uses("memory"),
            clauses=uses("clauses"),
            frontiers=uses("frontiers"),
            routes=uses("routes"),
            economy=uses("economy"),
            crops=uses("memory"),
            overlap=overlap,
            every_picture=not overlap or bool(instruction.keep_outs),
            spares_calls=uses("economy") and not (instruction.keep_outs or surveys or is_local),
        )
