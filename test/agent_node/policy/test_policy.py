"""Whole missions, each in a room built round one way of going wrong."""

import math

import pytest
from support.beliefs import build_wall, context, next_action, searched, seen, show
from support.missions import Trial
from support.sim_worlds import block, room, wall

from agent_node.challenge_base.thing_goal import ChallengeThingGoal
from sightline.events import Answer, Halt, KeepOuts, Scan

SOFA = block("sofa", 3.5, 3, (0.9, 1.8, 0.8))
BIN = block("trash can", -3, -3, (0.35, 0.35, 0.5))


@pytest.mark.parametrize("policy", ["full", "baseline"])
def test_both_policies_drive_the_legs_in_order_by_capped_way_points(policy):
    text = "Go to the sofa and stop at the trash can."
    trial = Trial(room(SOFA, BIN), text, policy=policy, way_max_m=2.0)
    assert (trial.status.outcome, trial.states) == ("completed", ["done", "done"])
    assert trial.passed_within(0) < 1 and trial.stopped_from(1) < 1
    assert 1.5 < trial.longest_way_point <= 2.0
    assert trial.robot.body.collisions == 0


def test_way_points_flow_with_no_stop_between_them():
    trial = Trial(room(block("sofa", 6.5, 0, (0.9, 1.8, 0.8)), half=7.5), "Go to the sofa.")
    driving = [
        b[0] - a[0] for a, b in zip(trial.path, trial.path[1:], strict=False) if 1 < a[0] < 4.3
    ]
    assert min(driving) > 0.04


@pytest.mark.parametrize("fov", [90, 69])
def test_the_first_look_covers_the_whole_circle_though_the_base_stops_short(fov):
    views = []

    def watch(trial, event):
        views.extend(getattr(event, "views", ()) if len(trial.steps) == 1 else ())
        return [event]

    Trial(room(block("sofa", 2, 0)), "Go to the sofa.", watch, camera_fov_deg=fov)
    headings = sorted(view.heading for view in views)
    gaps = [b - a for a, b in zip(headings, [*headings[1:], headings[0] + 6.2832], strict=True)]
    assert max(gaps) < views[0].camera.field_of_view + 0.15


def test_the_ball_by_the_couch_wins_over_the_dice_that_passes_for_it():
    """The ball starts hidden behind the couch, and the dice in plain view."""
    world = room(
        block("dice ornament", -0.15, 1.0, (0.2, 0.2, 0.2), bottom=0.45),
        block("soccer ball", 4.3, -1.78, (0.34, 0.34, 0.34)),
        block("couch", 3.4, -0.73, (0.9, 1.4, 0.85)),
        block("side table", -0.15, 1.0, (0.5, 0.5, 0.45)),
    )
    taken_in, right, states = 0, 0, []
    for seed in range(6):
        errors = {"sim.noise": "typical", "sim.seed": seed, "sim.lookalike": "soccer ball=0"}
        trial = Trial(world, "Stop at the soccer ball near the couch.", **errors)
        right += trial.stopped_from(1) < 1.25
        states += trial.states
        balls = [t.position for s in trial.steps for t in s.things if t.name == "soccer ball"]
        taken_in += any(math.dist(ball[:2], (-0.15, 1.0)) < 0.3 for ball in balls)
    assert taken_in >= 3
    assert right >= 5  # now and then, the dice and its table both pass a close look and a crop
    # Where the side table passes for a couch as well, `unsure` is the true word.
    assert states.count("done") >= 5 and "missed" not in states


def test_a_thing_in_another_room_is_searched_for_and_reached_on_its_own_side_of_the_wall():
    picture = block("picture", 1.08, 3.0, (0.04, 0.9, 0.7), bottom=1.2)
    trial = Trial(room(picture, wall(1, -3.5, 1, 5)), "Go to the picture.")
    assert trial.stopped_from(0) < 1 and trial.path[-1][0] > 1.2


def test_a_passage_is_driven_through_though_it_is_out_of_the_way():
    world = room(block("piano", 2, 2), block("bench", 2, 3.8), block("sofa", -3, 0))
    trial = Trial(world, "Take the path between the piano and the bench, and stop at the sofa.")
    assert trial.crossed(0, 1) and trial.stopped_from(2) < 1
    assert trial.states == ["done", "done"]


def test_a_gap_to_avoid_is_driven_round_and_published():
    world = room(block("piano", 2, 1), block("bench", 2, -1), block("sofa", 4.3, 0))
    trial = Trial(world, "Go to the sofa, avoiding the path between the piano and the bench.")
    assert not trial.crossed(0, 1) and trial.stopped_from(2) < 1
    assert [len(update.zones) for update in trial.sent(KeepOuts)][-2:] == [1, 0]


def test_a_keep_out_holds_from_the_first_leg():
    world = room(block("piano", 1.9, 0.3), block("sofa", 4.4, 0), BIN)
    trial = Trial(world, "Go to the sofa, then stop at the trash can, and avoid the piano.")
    assert trial.passed_within(0) > 1.25
    assert trial.passed_within(1) < 1 and trial.stopped_from(2) < 1


def test_a_keep_out_across_the_only_way_is_kept_and_the_leg_is_given_up():
    walls = [wall(2, -5, 2, -0.6), wall(2, 0.6, 2, 5)]
    world = room(block("piano", 1.6, 1.0), block("sofa", 4.5, 0), *walls)
    trial = Trial(world, "Go to the sofa and stay away from the piano.")
    assert trial.passed_within(0) > 1.25
    assert (trial.status.outcome, trial.states) == ("gave_up", ["missed"])


@pytest.mark.parametrize("offset", [0.0, 0.04, -0.08, 0.12, 0.2])
def test_a_robot_that_finds_itself_in_a_gap_to_avoid_drives_out(offset):
    ends = block("piano", offset, 1.3), block("bench", offset, -1.3)
    text = "Go to the sofa, avoiding the path between the piano and the bench."
    trial = Trial(room(*ends, block("sofa", -4.3, 0)), text)
    assert trial.sent(KeepOuts)[0].zones and trial.stopped_from(2) < 1


def test_a_keep_out_does_not_reach_through_a_wall():
    walls = [wall(-5, 0.7, 2.5, 0.7), wall(-5, -0.7, 2.5, -0.7)]
    world = room(block("piano", 0, 1.2), block("lamp", -3, 2.5), block("sofa", -4.5, 0), *walls)
    trial = Trial(world, "Go to the lamp, then stop at the sofa, and avoid the piano.")
    assert trial.sent(KeepOuts)[0].zones and trial.stopped_from(2) < 1


def test_a_target_that_does_not_exist_is_given_up_and_later_legs_are_still_driven():
    trial = Trial(room(block("sofa", 2.4, 2), half=3.0), "Go to the piano, then stop at the sofa.")
    assert (trial.status.outcome, trial.states) == ("gave_up", ["missed", "done"])
    assert trial.doubts == ["not_found"]
    assert trial.stopped_from(0) < 1


def test_when_time_runs_short_it_goes_for_its_best_guess_and_does_not_call_it_done():
    world = room(block("chair", 2, 1, (0.5, 0.5, 0.9)), block("sofa", -2, 1), half=8.0)
    text = "Go to the chair closest to the piano, then stop at the sofa."
    trial = Trial(world, text, time_limit_s=120)
    assert trial.states[0] in ("unsure", "missed") and trial.passed_within(0) < 1.25
    assert trial.stopped_from(1) < 1.25 and trial.status.mission_seconds < 120


@pytest.mark.parametrize("policy", ["full", "baseline"])
def test_the_cap_on_calls_holds(policy):
    trial = Trial(room(SOFA), "Go to the piano.", max_model_calls=2, policy=policy)
    assert (trial.status.outcome, trial.status.model_calls) == ("gave_up", 2)


def test_the_model_judges_the_colour_through_a_whole_mission():
    def judge(trial, event):
        if not isinstance(event, Answer):
            return [event]
        boxes = tuple(
            box.model_copy(update={"matches_phrase": box.lift.position[0] < 0})
            for box in event.grounding.candidates
            if box.lift
        )
        return [
            Answer(
                event.time, event.reply, event.grounding.model_copy(update={"candidates": boxes})
            )
        ]

    chairs = [block("chair", x, 1, (0.5, 0.5, 0.9)) for x in (1.5, -3.5)]
    assert Trial(room(*chairs), "Go to the red chair.", judge).stopped_from(1) < 1


def test_a_robot_with_no_scanner_maps_by_depth_alone():
    world = room(SOFA, block("crate", 1.7, 1.4, (0.8, 0.8, 0.6)))
    trial = Trial(world, "Go to the sofa.", lambda _, e: [] if isinstance(e, Scan) else [e])
    assert trial.stopped_from(0) < 1 and trial.robot.body.collisions == 0


def test_the_baseline_steers_by_a_lifted_sighting_when_no_way_is_boxed():
    def blind(trial, event):
        if isinstance(event, Answer):
            far = trial.robot.body.pose.x > -0.5 and len(trial.steps) > 1
            hidden = {"candidates": ()} if far and trial.steps[-1].leg == 2 else {}
            changed = event.grounding.model_copy(update={"way": None} | hidden)
            return [Answer(event.time, event.reply, changed)]
        return [event]

    world = room(block("sofa", 1.5, 1), BIN)
    trial = Trial(world, "Go to the sofa and stop at the trash can.", blind, policy="baseline")
    assert any("an earlier sighting leads this way" in step.reason for step in trial.steps)
    assert trial.stopped_from(1) < 1


def test_the_challenges_base_is_brought_within_reach_despite_its_standoff():
    world = room(block("trash can", 3.6, 3.6, (0.35, 0.35, 0.5)), half=4.0)
    trial = Trial(world, "Go to the trash can.", **{"robot.kind": "panorama"})
    assert trial.stopped_from(0) < 1.1 and trial.longest_way_point <= 3.0
    assert trial.sent(Halt)


def show_twice(ctx):
    for origin in (0.0, 0.0), (0.6, 0.0):
        show(ctx, seen("sofa", 3.0, 0, 1.0, origin=origin))


@pytest.mark.parametrize(
    ("x", "wall_y", "action"),
    [(1.45, 0.35, "arrive"), (1.45, 2.0, "approach"), (1, 0.35, "approach")],
)
def test_the_challenges_base_does_not_scrape_past_furniture_to_gain_a_little(x, wall_y, action):
    ctx = context("Go to the sofa.", **{"robot.kind": "panorama"}, radius_m=0.25, way_max_m=6)
    show_twice(ctx)
    build_wall(ctx, (0.8, wall_y), (1.6, wall_y), low=True)
    assert next_action(searched(ctx), x, 0, at_thing=ChallengeThingGoal).name == action


def test_the_step_that_first_drives_at_a_confirmed_thing_shows_it_as_the_binding():
    trial = Trial(room(block("sofa", 2.4, 0, (0.9, 1.8, 0.8))), "Go to the sofa.")
    first = next(step for step in trial.steps if step.action == "approach")
    assert [(thing.name, thing.role) for thing in first.things] == [("sofa", "binding")]


@pytest.mark.parametrize("radius", [0.2, 0.6])
def test_the_robot_stops_with_its_rim_clear_of_the_thing_whatever_its_size(radius):
    ctx = context("Go to the sofa.", radius_m=radius)
    show_twice(ctx)
    end = next_action(searched(ctx)).end
    assert 2.5 - end[0] - radius == pytest.approx(0.3, abs=0.1)
    close = next_action(ctx, 2.5 - radius - 0.65, 0)
    assert close.report.state == "done"
