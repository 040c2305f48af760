"""What the suites share: a work folder, the corpus as vaults, and fair timing."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from beadgrep_pg import Service

BIN = Path(sys.executable).parent
IDENTITY = ("-c", "user.name=Bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")
_LONG_SECONDS = 10


def run(*command, cwd=None, check=True, **options):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        capture_output=True,
        **({"stdin": subprocess.DEVNULL} | options),
    )
    if check and done.returncode:
        sys.exit(f"{command[:3]} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return done.stdout


def git(*args, cwd=None):
    return run("git", *IDENTITY, *args, cwd=cwd)


def measured(*command, cwd=None):
    """A command's seconds and peak megabytes. A small parent keeps ours out of the figure."""
    probe = (
        "import os,sys,time,subprocess as s; t=time.perf_counter();"
        "p=s.Popen(sys.argv[1:],stdout=s.DEVNULL); _,code,use=os.wait4(p.pid,0);"
        "print(time.perf_counter()-t,use.ru_maxrss/1024); sys.exit(bool(code))"
    )
    seconds, megabytes = run(sys.executable, "-S", "-c", probe, *command, cwd=cwd).split()
    return float(seconds), float(megabytes)


def timed(work: Callable):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(runners: dict[str, Callable], runs: int) -> dict[str, float]:
    """Median milliseconds of each, warm and interleaved. A very slow one is run only twice."""
    warm = {name: timed(work) for name, work in runners.items()}
    times = {name: [] for name in runners}
    for turn in range(runs):
        for name, work in runners.items():
            if not turn or warm[name] < _LONG_SECONDS:
                times[name].append(timed(work))
    return {name: statistics.median(each) * 1000 for name, each in times.items()}


def table(headings, rows):
    lines = [headings, ["---"] + ["--:"] * (len(headings) - 1), *rows]
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
    return f"{value:,}" if isinstance(value, int) else str(value).replace("|", "\\|")


class Bench:
    def __init__(self, corpus: Path, work: Path, queries: Path, runs: int):
        self.corpus, self.runs = corpus.resolve(), runs
        self.name = self.corpus.name
        self.work = work.resolve() / self.name
        self.work.mkdir(parents=True, exist_ok=True)
        rows = [line.split("\t") for line in queries.read_text("utf-8").splitlines() if line]
        self.queries = [(name, mode == "regex", pattern) for name, mode, pattern in rows]
        os.environ["BEAD_GREP_HOME"] = str(self.work / "home")
        os.environ["CSEARCHINDEX"] = str(self.work / "csearch.index")
        os.environ["BEAD_GREP_TIMEOUT"] = "600"
        for name in ("PYTHONDONTWRITEBYTECODE", "BEAD_GREP_DATABASE_URL", "BEAD_GREP_URL"):
            os.environ.pop(name, None)
        self.service = Service()

    @cached_property
    def bare(self) -> Path:
        """The corpus as one commit of a bare repository."""
        bare = self.work / "corpus.git"
        if not bare.exists():
            making = self.fresh_folder("making.git")
            git("init", "-q", "--bare", "-b", "main", making)
            there = (f"--git-dir={making}", f"--work-tree={self.corpus}")
            git(*there, "-c", "core.bigFileThreshold=1", "add", "-A", "-f", cwd=self.corpus)
            git(*there, "commit", "-qm", "Corpus")
            making.rename(bare)
        return bare

    def fresh_folder(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def is_large(self, vault: str) -> bool:
        return self.service.status(vault)["bytes"] > 2**29

    def drop(self, vault: str):
        if vault in self.service.vault_names():
            self.service.remove_vault(vault)

    def tree(self) -> Path:
        """The corpus as a git work tree, which is the folder vault `tree`."""
        tree = self.work / "tree"
        if not tree.exists():
            git("clone", "-q", self.bare, tree)
        git("reset", "-q", "--hard", "origin/main", cwd=tree)
        git("clean", "-qfd", cwd=tree)
        time.sleep(1)
        git("status", cwd=tree)
        self.service.add_vault("tree", tree)
        self.settle()
        return tree

    def settle(self):
        """Let the database finish what a load left it, so that it does not run beside a timing."""
        with self.service.database.connection() as conn:
            conn.execute("VACUUM (ANALYZE)")
            conn.execute("CHECKPOINT")
        os.sync()

    def close(self):
        self.service.close()
        run(BIN / "bead-vault", "db", "stop")


def ripgrep(pattern, regex, folder, *more):
    return run(
        "rg",
        "-i",
        "-c",
        *([] if regex else ["-F"]),
        *more,
        "-e",
        pattern,
        ".",
        cwd=folder,
        check=False,
    )
