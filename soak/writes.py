"""The three ways in which a campaign is written, and how to tell that one has landed."""

from soak import require
from soak.sources import REVIEW, Source


class Commit:
    """To the vault's own branch."""

    name = "commit"
    state = "applied"
    is_for_operator = False
    needs_clean_files = True

    def __init__(self, source: Source, changed):
        self._source, self._changed, self._tip = source, changed, source.tip()
        self.options, self.steps = {}, source.steps

    def stamp(self):
        """Changes at the commit point or just after it, and costs no process."""
        return self._source.ref_stamp(self._source.branch)

    def has_landed(self):
        return self._source.tip() != self._tip

    def record(self):
        """Bring the model up to a campaign that has landed."""
        self._source.landed(self._changed)

    def check(self):
        self._source.check()


class NoCommit(Commit):
    name = "--no-commit"
    is_for_operator = True
    needs_clean_files = False

    def __init__(self, source, changed):
        super().__init__(source, changed)
        self.options, self.steps = {"no_commit": True}, ()
        self._before = self.stamp()

    def stamp(self):
        files = (self._source.path / path for path in self._changed)
        return [file.exists() and file.read_bytes() for file in files]

    def has_landed(self):
        return self.stamp() != self._before

    def record(self):
        self._source.files = self._source.files | self._changed

    def check(self):
        super().check()
        require(self._source.tip() == self._tip, "The branch moved, with --no-commit")


class Proposal(Commit):
    name = "--branch"
    state = "proposed"

    def __init__(self, source, changed):
        super().__init__(source, changed)
        self.options = {"branch": REVIEW}
        self.steps = tuple(step for step in source.steps if step != "update-index")

    def stamp(self):
        return self._source.ref_stamp(REVIEW)

    def has_landed(self):
        return bool(self._source.git("for-each-ref", f"refs/heads/{REVIEW}"))

    def record(self):
        committed = self._source.committed
        committed[REVIEW] = committed[self._source.branch] | self._changed

    def check(self):
        super().check()
        require(self._source.tip() == self._tip, "The vault's own branch moved, with --branch")
        if self.has_landed():
            self._source.check_branch(REVIEW)
