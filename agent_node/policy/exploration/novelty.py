"""Which pictures show something new. Those taken along one drive are often nearly the same."""

from collections.abc import Sequence

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.policy.exploration.information_gain import GainField

_WORTH_SENDING = 0.02  # of the answer, beyond what the other pictures settle


def worth_sending(
    field: GainField, snaps: Sequence[DepthFrame], aimed: Sequence[DepthFrame] = ()
) -> list[DepthFrame]:
    """Those that were `aimed`, and the `snaps` from the move that their depth shows to add to them.

    Floor that one picture shows is no news in another. But a picture of a wanted thing is always
    sent, as the robot would otherwise have to drive aside for its second or its close look.
    """
    frames, weights = [*snaps, *aimed], field.weights
    if not snaps:
        return frames
    shares = np.array([field.settled_by(frame) for frame in frames])
    left, kept = 1 - np.minimum(shares / field.sensor.recall, 1.0), list(range(len(frames)))
    of_floor = np.flatnonzero(~shares[: len(snaps), ~field.is_floor].any(axis=1)).tolist()

    def adds(index: int) -> float:
        others = [other for other in kept if other != index]
        return float(weights @ (shares[index] * left[others].prod(axis=0)))

    while spare := [index for index in kept if index in of_floor and adds(index) < _WORTH_SENDING]:
        kept.remove(min(spare, key=adds))
    return [frames[index] for index in kept]
