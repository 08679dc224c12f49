"""The error for a camera that is set up wrongly."""

from sightline.errors import InputError


class CameraFault(InputError):
    """It keeps the cause apart from the fix, which `sightline doctor` prints on its own line."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix

    def __str__(self) -> str:
        return f"{self.cause}: {self.fix}"
