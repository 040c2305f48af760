"""One seed's run: its steps, and what must hold after each."""

from collections import Counter, deque
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from random import Random

from beadgrep_pg import Service, Settings
from beadgrep_pg.notice_codes import NoticeCode
from soak import Fault, faces, kills, model, processes, require, sources, writes
from soak.disk import Disk
from soak.faces import Failed

VAULTS = {
    "folder": sources.Folder,
    "own-tables": sources.Folder,
    "bare": sources.Bare,
    "url": sources.Remote,
}
_STEPS = {"save": 30, "rename": 8, "switch": 7, "replace": 40, "undo": 15}
_AIMED = 0.8
"""The share of steps in which a kill is tried."""
_FILLED = 0.15
"""The share of writes that meet a full disk, in place of a kill."""
_WAYS = {writes.Commit: 60, writes.NoCommit: 30, writes.Proposal: 20}
_REFUSALS = ("conflict", "error")
_SERVER_DOWN_STEPS = 8
"""After its kill. In these the commands work alone."""


class Run:
    def __init__(self, seed: int, root: Path, victims, vaults):
        self.totals = Counter()
        self.story = deque(maxlen=12)
        self._seed, self._root, self._victims, self._vaults = seed, root, victims, vaults
        self._seconds = {}
        self._server_due = 0
        self._command = faces.Command()
        self._database = ExitStack()
        self._server = self._service = self._disk = None

    def start(self, database):
        self._database.enter_context(database(self._root))
        self._service, chance = Service(), Random(self._seed)
        self._disk = disk = Disk(self._root / "vaults")
        if not disk.can_fill:
            print("A tmpfs cannot be mounted here, so the full disk is skipped.", flush=True)
        self._sources = [VAULTS[name](name, disk.path / name, chance) for name in self._vaults]
        for source in self._sources:
            with Service(Settings(own_table_bytes=1 if "own" in source.name else 2**30)) as adding:
                # The model knows when a URL was last fetched only if no server polls it.
                poll = 86400 if source.kind == "URL" else None
                adding.add_vault(source.name, source.address, poll=poll)
            self._service.grant("soak", source.name, "owner")
        self._python = faces.Python(self._service)
        self._server = faces.Server(self._root / "server.log", self._service.create_token("soak"))
        self._killer = kills.Killer(self._command, self._server)

    def stop(self):
        if self._server:
            self._server.stop()
        if self._service:
            self._service.close()
        processes.reap()
        with suppress(Failed, Fault):
            self._command.run("bead-vault", "db", "stop")
        self._database.close()
        for process in list(processes.descendants()):
            processes.kill(process)
        if self._disk:
            self._disk.unmount()

    def count(self, group):
        return sum(n for (name, _), n in self.totals.items() if name == group)

    def until(self, wanted_kills, wanted_queries):
        step = 0
        while self.count("kills") < wanted_kills or self.count("queries") < wanted_queries:
            step += 1
            # Each step has its own stream, so a kill that falls elsewhere shifts no later choice.
            self._chance = chance = Random(f"{self._seed} {step}")
            self._step, self._may_kill = step, self.count("kills") < wanted_kills
            if not self._server.process and step >= self._server_due:
                self._server.start()
            source = chance.choice(self._sources)
            [name] = chance.choices(list(_STEPS), list(_STEPS.values()))
            getattr(self, f"_{name}")(source)
            processes.reap()
            share = self.count("kills") / wanted_kills if self._may_kill else 1
            for _ in range(min(300, max(1, int(share * wanted_queries) - self.count("queries")))):
                self._query(source if chance.random() < 0.7 else chance.choice(self._sources))
            yield step
        for source in self._sources:
            source.check()
            require(self._service.verify(source.name) == [], f"verify fails on {source.name}")

    def _note(self, text):
        self.story.append(f"step {self._step}: {text}")

    def _face(self, command_share, server_share=0.3):
        roll = self._chance.random()
        if roll < command_share:
            return self._command
        return self._server if self._server.process and roll > 1 - server_share else self._python

    def _query(self, source):
        query, face = model.new_query(self._chance, source.files), self._face(0.0005, 0.15)
        _require_answer(face.search(source.name, query), source.files, query, face, source)
        self.totals["queries", face.name] += 1

    def _attempt(self, what, source, call, way=None):
        """Make a call, perhaps with a kill inside. Gives its result or `Failed`, and the victim."""
        chance, victim, is_for_operator = self._chance, None, way and way.is_for_operator
        if self._may_kill and chance.random() < _AIMED:
            can_serve = self._server.process and not is_for_operator
            is_up = {"server": can_serve, "daemon": self._killer.daemons()}
            if among := [name for name in self._victims if is_up.get(name, True)]:
                [victim] = chance.choices(among, [kills.VICTIMS[name] for name in among])
        bound = {"command": self._command, "daemon": self._command, "server": self._server}
        face = bound.get(victim) or self._face(0.1, 0 if is_for_operator else 0.3)
        self._note(f"{what} in {source.name} by {face.name}, aiming at {victim}")
        aim = self._aim(what, source, face, way)
        strike = victim and partial(self._killer.kill, victim, aim.with_children)
        result, hit = self._call(what, source, face, call, strike, aim)
        if not hit:
            return result, None
        self._note(f"killed {victim}; the call gave {str(result)[:300]}")
        self.totals["kills", victim] += 1
        self.totals["kills inside", what.split()[0]] += 1
        if victim == "server":
            self._server.stop()
            self._server_due = self._step + _SERVER_DOWN_STEPS
        if chance.random() < 0.5:  # Else the first call meets a process that nobody has reaped.
            processes.reap()
        return result, victim

    def _aim(self, what, source, face, way):
        usual = self._seconds.get((what.split()[0], source.kind, face.name), 0.1)
        return kills.new_aim(self._chance, usual, way)

    def _call(self, what, source, face, call, strike, aim):
        """Gives the call's result or `Failed`, and whether `strike` landed inside it."""
        outcome = []

        def calling():
            try:
                outcome.append(call(face))
            except Exception as error:
                outcome.append(error)

        hit, took = self._killer.during(calling, face, strike, aim)
        if not hit:  # A kill cuts a call short, and so says little of how long one takes.
            key = what.split()[0], source.kind, face.name
            self._seconds[key] = (self._seconds.get(key, 0.1) + took) / 2
        require(outcome, "The call is stuck")
        [result] = outcome
        if isinstance(result, Exception) and not isinstance(result, Failed):
            raise result
        return result, hit

    def _on_a_full_disk(self, what, source, call, way):
        """Make a write, and fill the disk before it or inside it. Gives its result or `Failed`, and
        whether the disk filled. While it is full, all but writes must work."""
        face = self._face(0.1, 0 if way.is_for_operator else 0.3)
        leave = self._chance.choice((0, 0, 4096 * self._chance.randint(1, 40)))
        self._note(f"{what} in {source.name} by {face.name}, filling the disk but for {leave}")

        # A write frees room as it goes, and gets by on that unless the other program goes on.
        goes_on, was_full = self._chance.random() < 0.5, False

        def fill():
            nonlocal was_full
            self._disk.fill(leave)
            was_full = True
            return not goes_on

        with self._disk.nearly_full():
            if self._chance.random() < 0.2:
                fill()
            aim = self._aim(what, source, face, way)
            result, _ = self._call(what, source, face, call, fill, aim)
            self._note(f"the call gave {str(result)[:300]}")
            require(not (source.path / ".git/index.lock").exists(), "An index.lock is left")
            if isinstance(result, Failed) and way.has_landed():
                [last, *_] = self._python.campaigns(source.name)
                require(f"{last['id']} is pending" in str(result), f"It landed, yet said {result}")
                self.totals["steps", "pending on a full disk"] += 1
            allowed = {NoticeCode.CAMPAIGN_PENDING} if isinstance(result, Failed) else set()
            self._python.search(source.name, model.EVERYTHING, may_warn_of=allowed)
        return result, was_full

    def _first_face(self):
        face = self._face(0.25)
        self._note(f"first call by {face.name}")
        self.totals["first calls after a kill", face.name] += 1
        return face

    def _save(self, source):
        chance, changes = self._chance, {}
        for _ in range(chance.randint(1, 4)):
            path = model.new_path(chance) if chance.random() < 0.2 else self._some_path(source)
            if path in source.files and chance.random() < 0.8:
                changes[path] = model.edited(chance, source.files[path])
            else:
                changes[path] = model.new_file(chance)
        if len(source.files) > 20:
            changes[self._some_path(source)] = None
        source.save(changes, in_place=chance.random() < 0.5)
        self._see("save", source)

    def _rename(self, source):
        source.rename(self._some_path(source), model.new_path(self._chance))
        self._see("rename", source)

    def _switch(self, source):
        source.switch(*set(sources.BRANCHES) - {source.branch})
        self._see("switch", source)

    def _some_path(self, source):
        return self._chance.choice(sorted(source.files))

    def _see(self, change, source):
        """The next search must show a change, line for line. A URL is fetched first."""
        self.totals["steps", f"{change}, {source.kind}"] += 1

        def look(face):
            if source.kind == "URL":
                face.sync(source.name)
            return face, face.search(source.name, model.EVERYTHING)

        result, victim = self._attempt(f"search after a {change}", source, look)
        if isinstance(result, Failed) and not victim:
            raise result
        seen = [] if isinstance(result, Failed) else [result]
        if victim:
            seen.append(look(self._first_face()))
        for face, found in seen:
            _require_answer(found, source.files, model.EVERYTHING, face, source)

    def _replace(self, source):
        for _ in range(20):
            rule = model.new_rule(self._chance)
            if changed := model.replaced(source.files, rule):
                break
        if source.dirty() and self._chance.random() < 0.9:
            source.commit()
        ways = [way for way in _WAYS if source.kind == "folder" or way is not writes.NoCommit]
        [kind] = self._chance.choices(ways, [_WAYS[way] for way in ways])
        way, before = kind(source, changed), source.files
        is_refused = way.needs_clean_files and bool(source.dirty() & changed.keys())
        rule |= way.options
        call = partial(_replace_by, source.name, rule)
        if not (
            campaign_id := self._write(f"replace {rule}", source, way, changed, is_refused, call)
        ):
            return
        if kind is not writes.Proposal or self._review(source, campaign_id):
            undone_by = writes.Commit if kind is writes.Proposal else kind
            source.campaigns[campaign_id] = {p: before[p] for p in changed}, changed, undone_by

    def _review(self, source, campaign_id):
        """Merge the proposed branch, or delete it. Returns whether it was merged."""
        merges = self._chance.random() < 0.5 and not source.dirty()
        source.end_review(merges=merges)
        if merges:
            self._see("merge", source)
            states = {c["id"]: c["state"] for c in self._python.campaigns(source.name)}
            require(
                states[campaign_id] == "applied", f"It was merged, and the journal has {states}"
            )
        return merges

    def _undo(self, source):
        """Of a campaign whose files are as it left them, or one that has lost a file."""
        if source.dirty():
            source.commit()
        for campaign_id, (_, after, _) in reversed(list(source.campaigns.items())[-5:]):
            is_refused = bool(after.keys() - source.files.keys())
            if is_refused or all(source.files[path] == file for path, file in after.items()):
                before, _, kind = source.campaigns.pop(campaign_id)
                break
        else:
            return self._replace(source)
        what, way = f"undo {campaign_id}", kind(source, before)
        self._write(what, source, way, before, is_refused, lambda face: face.undo(campaign_id))

    def _write(self, what, source, way, changed, is_refused, call):
        """A campaign is whole or absent: in the reply, the next answer, git and the journal.

        Returns its id if it landed.
        """
        before, victim, was_full = source.files, None, False
        self.totals["steps", f"{what.split()[0]}, {source.kind}"] += 1
        self.totals["writes", way.name] += 1
        if self._chance.random() < _FILLED and self._disk.can_fill:
            result, was_full = self._on_a_full_disk(what, source, call, way)
        else:
            result, victim = self._attempt(what, source, call, way)
        failed = isinstance(result, Failed)
        is_expected = victim or was_full or (failed and is_refused and result.code in _REFUSALS)
        if failed and not is_expected:
            raise result
        # The daemon may outlive a killed command, and still be at work.
        was_decided = way.has_landed() and not (victim == "command" and self._killer.daemons())
        face = self._first_face() if victim else self._face(0.02)
        found = face.search(source.name, model.EVERYTHING)
        # The server may be settling a URL too, by several gits with pauses between. If the next
        # step killed one of those, that sync would fail, and every search would rightly say so.
        lasting = 0.2 if victim and source.kind == "URL" else 0
        require(self._killer.wait_for_quiet(lasting), "A backend or git is still at work")

        journal = self._python.campaigns(source.name)
        require(all(c["state"] != "prepared" for c in journal), f"One is unsettled: {journal}")
        new = {c["id"] for c in journal if c["state"] == way.state} - source.journalled
        landed = way.has_landed()
        require(len(new) == landed, f"It landed: {landed}; the journal has {new}")
        require(not (landed and is_refused), "What should have been refused was written")
        if failed:
            says_absent = result.code == "conflict" or "Nothing was written" in str(result)
            require(not (landed and says_absent), f"It landed, yet said {result}")
        else:
            require(not is_refused and landed == bool(changed), f"It landed: {landed}; {result}")
            require(result["replaced_docs"] == len(changed), f"{len(changed)} were due: {result}")
            require(result["replacement_complete"], f"It is incomplete: {result}")
        if landed:
            way.record()
            source.journalled |= new
        way.check()
        if was_decided or found != model.answer(before, model.EVERYTHING):
            _require_answer(found, source.files, model.EVERYTHING, face, source)
        ending = "whole" if landed else "refused" if is_refused else "absent"
        met = "a full disk" if was_full else "a kill" if victim else "no kill"
        self.totals[f"campaigns with {met}", ending] += 1
        return new.pop() if landed else None


def _replace_by(vault, rule, face):
    return face.replace(vault, rule)


def _require_answer(found, files, query, face, source):
    wanted = model.answer(files, query)
    if found != wanted:
        raise Fault(
            f"A wrong answer to {query} in {source.name} by {face.name}.\n"
            f"Not due: {[each for each in found if each not in wanted]}\n"
            f"Missing: {[each for each in wanted if each not in found]}"
        )
