"""A vault's real repository beside its model, changed as a person would with an editor and git."""

import hashlib
import os
import subprocess
from pathlib import Path
from random import Random

from soak import model, require

BRANCHES = ("main", "topic")
REVIEW = "review"
_IDENTITY = ("-c", "user.name=Soak", "-c", "user.email=soak@example.org", "-c", "gc.auto=0")


class Source:
    """`files` is what a search should see, and `committed` what each branch holds."""

    kind: str
    steps: tuple[str, ...]
    """The git commands by which the product writes to it."""

    def __init__(self, name: str, path: Path, chance: Random):
        self.name, self.path, self.branch = name, path, "main"
        self.files = {model.new_path(chance): model.new_file(chance) for _ in range(20)}
        self.committed = {}
        self.campaigns = {}
        """For each that may be undone, the files that it changed, before and after, and how."""
        self.journalled = set()
        """The campaigns that are known to have landed."""
        path.mkdir()
        self._create()

    @property
    def address(self):
        return str(self.path)

    def git(self, *args, data=None):
        done = subprocess.run(
            ["git", *_IDENTITY, *args], cwd=self.path, input=data, capture_output=True
        )
        require(not done.returncode, f"git {args[0]} failed in {self.name}: {done.stderr.decode()}")
        return done.stdout

    def tip(self):
        return self.git("rev-parse", self.branch).decode().strip()

    def ref_stamp(self, branch):
        """Changes as the branch moves, and costs no process."""
        git_dir = self.path / ".git" if self.kind == "folder" else self.path
        ref = git_dir / "refs/heads" / branch
        return ref.exists() and ref.read_bytes()

    def dirty(self):
        committed = self.committed[self.branch]
        return {p for p in self.files | committed if self.files.get(p) != committed.get(p)}

    def landed(self, changed):
        """Note that the product has committed these files."""
        self.files = self.files | changed
        self.committed[self.branch] = self.committed[self.branch] | changed

    def end_review(self, *, merges):
        if merges:
            self._fast_forward()
            self.files = self.committed[self.branch] = self.committed[REVIEW]
        self.git("update-ref", "-d", f"refs/heads/{REVIEW}")
        del self.committed[REVIEW]

    def _fast_forward(self):
        self.git("update-ref", f"refs/heads/{self.branch}", REVIEW)

    def check(self):
        self.check_branch(self.branch)

    def check_branch(self, branch):
        """The branch holds the model's bytes."""
        listed = self.git("ls-tree", "-rz", branch).decode().split("\0")[:-1]
        found = {row.partition("\t")[2]: row.split()[2] for row in listed}
        _require_same(found, _blobs(self.committed[branch]), f"The branch of {self.name}")


class Folder(Source):
    kind = "folder"
    steps = ("unpack-objects", "update-ref", "update-index")

    def _create(self):
        self.git("init", "-q", "-b", "main")
        files, self.files = self.files, {}
        self.save(files)
        self.commit()
        self.git("branch", "topic")
        self.committed["topic"] = self.files

    def save(self, changes, *, in_place=True):
        for name, file in changes.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if file is None:
                path.unlink()
            elif in_place:
                path.write_bytes(file.data())
            else:  # As many editors do.
                (self.path / ".saving").write_bytes(file.data())
                (self.path / ".saving").replace(path)
        self.files = {path: file for path, file in (self.files | changes).items() if file}

    def rename(self, old, new):
        (self.path / new).parent.mkdir(parents=True, exist_ok=True)
        (self.path / old).replace(self.path / new)
        self.files = {p: f for p, f in self.files.items() if p != old} | {new: self.files[old]}

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Save", "--allow-empty")
        self.committed[self.branch] = self.files

    def _fast_forward(self):
        self.git("merge", "-q", "--ff-only", REVIEW)

    def switch(self, branch):
        if self.dirty():
            self.commit()
        self.git("switch", "-q", branch)
        self.branch, self.files = branch, self.committed[branch]

    def check(self):
        """So does git's index, the work tree holds the model's files alone, and no lock is left."""
        super().check()
        listed = self.git("ls-files", "-sz").decode().split("\0")[:-1]
        staged = {row.partition("\t")[2]: row.split()[1] for row in listed}
        _require_same(staged, _blobs(self.committed[self.branch]), f"The index of {self.name}")
        on_disk = {}
        for folder, folders, names in os.walk(self.path):
            folders[:] = set(folders) - {".git"}
            for path in (Path(folder, name) for name in names):
                on_disk[str(path.relative_to(self.path))] = _blob(path.read_bytes())
        _require_same(on_disk, _blobs(self.files), f"The work tree of {self.name}")
        require(not (self.path / ".git/index.lock").exists(), f"{self.name} has an index.lock left")


class Bare(Source):
    kind = "bare"
    steps = ("unpack-objects", "update-ref")

    def _create(self):
        self.git("init", "-q", "--bare", "-b", "main")
        self.commit()
        self.git("branch", "topic")
        self.committed["topic"] = self.files

    def save(self, changes, *, in_place=True):
        self.files = {path: file for path, file in (self.files | changes).items() if file}
        self.commit()

    def rename(self, old, new):
        self.save({old: None} | {new: self.files[old]})

    def commit(self):
        ref = f"refs/heads/{self.branch}"
        head = f"commit {ref}\ncommitter Soak <soak@example.org> now\ndata 4\nSave\n"
        stream = [(head + f"from {ref}^0\n" * bool(self.committed) + "deleteall\n").encode()]
        for path, file in self.files.items():
            data = file.data()
            stream += [f"M 100644 inline {path}\ndata {len(data)}\n".encode(), data, b"\n"]
        self.git("fast-import", "--quiet", "--date-format=now", data=b"".join(stream))
        self.committed[self.branch] = self.files

    def switch(self, branch):
        """Force the vault's branch to the other's commit, and the other to its own."""
        ours, theirs = self.git("rev-parse", *BRANCHES).decode().split()
        moves = f"update refs/heads/main {theirs}\nupdate refs/heads/topic {ours}\n"
        self.git("update-ref", "--stdin", data=moves.encode())
        self.committed = {"main": self.committed["topic"], "topic": self.committed["main"]}
        self.files = self.committed["main"]


class Remote(Bare):
    kind = "URL"
    steps = ("fetch", "unpack-objects", "push", "update-ref")

    @property
    def address(self):
        return self.path.as_uri()


def _blob(data):
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


def _blobs(files):
    return {path: _blob(file.data()) for path, file in files.items()}


def _require_same(found, wanted, what):
    differing = sorted(path for path in found | wanted if found.get(path) != wanted.get(path))
    require(not differing, f"{what} differs from the model in {differing}")
