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

    A wanted thing gains from each new spot. Floor that one picture shows is no news in another.
    """
    frames, weights = [*snaps, *aimed], field.weights
    if not snaps:
        return frames
    shares = np.array([field.settled_by(frame) for frame in frames])
    recall = np.where(field.is_floor, field.sensor.recall, 1.0)
    left, kept = 1 - np.minimum(shares / recall, 1.0), list(range(len(frames)))

    def adds(index: int) -> float:
        others = [other for other in kept if other != index]
        return float(weights @ (shares[index] * left[others].prod(axis=0)))

    while spare := [index for index in kept if index < len(snaps) and adds(index) < _WORTH_SENDING]:
        kept.remove(min(spare, key=adds))
    return [frames[index] for index in kept]
