"""A round of errands that branches on an answer. Start Sightline, and then:

python examples/errands.py
"""

from sightline.records import YesOrNo
from sightline.ros.commander import Commander


def go(robot: Commander, instruction: str) -> bool:
    result = robot.run(instruction)
    print(f"{instruction} {result.account} (recorded in {result.run_folder})")
    return result.success


def main() -> int:
    with Commander() as robot:
        asked = robot.run("Is there a potted plant?")
        if not asked.success:  # which is not a no
            print(f"It could not tell whether there is a potted plant. {asked.account}")
            return 1
        if asked.answer == YesOrNo(yes=True):
            errands = ["Go to the potted plant.", "Go back to where you started."]
        else:
            errands = ["Go to the chair."]
        return 0 if all(go(robot, errand) for errand in errands) else 1


if __name__ == "__main__":
    raise SystemExit(main())
