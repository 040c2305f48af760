"""How long jobs report to whoever is watching. Library code never prints."""


class Progress:
    """Reports nothing; a face overrides what it shows."""

    def start(self, label: str, total: int | None = None) -> None:
        """A stage of `total` steps begins, and ends the one before."""

    def advance(self, steps: int = 1) -> None:
        """Steps of the current stage are done."""

    def finish(self) -> None:
        """The last stage is over."""

    def note(self, message: str) -> None:
        """One line that the user should see."""

    def fail(self, message: str) -> None:
        """A note of work that was left undone. The call goes on, but a command exits with 2."""
        self.note(message)
