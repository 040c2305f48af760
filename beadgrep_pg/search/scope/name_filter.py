"""Choosing files by name, with globs, types and a depth, as ripgrep does."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from beadgrep_pg.globs import file_namings, glob_matcher, glob_regex
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.store.queries import literal


class Glob(NamedTuple):
    pattern: str
    """Without its `!` and its last slash."""
    includes: bool
    only_folders: bool
    ignores_case: bool

    def regex(self, *, inside: bool = False) -> str:
        """For the paths that it matches; with `inside`, for those in a folder that it matches."""
        flags = "(?i)" if self.ignores_case else ""
        return flags + glob_regex(f"{self.pattern}/" if inside else self.pattern)

    def sql(self, path: str, *, inside: bool = False) -> str:
        return f"{path} ~ {literal(self.regex(inside=inside))}"

    def matcher(self) -> re.Pattern[str]:
        return glob_matcher(self.pattern, ignores_case=self.ignores_case)


class NameFilter:
    """The last glob that matches a path decides. A folder that is excluded is not entered, whatever
    later globs say of its files. If no glob matches a file, it is out if there is an including
    glob, and otherwise the types decide.

    In the methods, `path` starts at the folder that is searched, and `lead` is what a glob sees in
    front of that.
    """

    def __init__(self, options: Where) -> None:
        self._options = options
        self._globs = _globs(options)
        self.has_including_glob = any(glob.includes for glob in self._globs)
        self._namings = [
            glob._replace(pattern=naming)
            for glob in self._globs
            if glob.includes and not glob.only_folders
            for naming in file_namings(glob.pattern)
        ]
        self._matchers: dict[Glob, re.Pattern[str]] = {}

    @property
    def is_empty(self) -> bool:
        return not (self._globs or self._options.type or self._options.type_not)

    def tests(self, path: str, lead: str) -> list[str]:
        """The SQL conditions on a file."""
        options, whole = self._options, _behind(lead, path)
        cases = [
            f"WHEN {glob.sql(whole)} THEN {glob.includes}"
            for glob in reversed(self._globs)
            if not glob.only_folders
        ]
        otherwise = not (self.has_including_glob or options.type)
        cases += [] if self.has_including_glob else self._type_cases(path)
        tests = [f"CASE {' '.join(cases)} ELSE {otherwise} END"] if cases else []
        if not (cases or otherwise):
            tests.append("false")
        return tests + self._folder_tests(path, lead)

    def unentered_tests(self, inside: str, lead: str) -> list[str]:
        """The SQL conditions for whether a folder could hold a file that passes, given the path of
        some file `inside` it. Only the excluding globs at the end can rule that out."""
        last = takewhile(lambda glob: not glob.includes, reversed(self._globs))
        tests = [f"NOT {glob.sql(_behind(lead, inside))}" for glob in last if not glob.only_folders]
        return tests + self._folder_tests(inside, lead)

    def _folder_tests(self, path: str, lead: str) -> list[str]:
        """The SQL conditions for whether a file's folder is entered."""
        tests = []
        if (depth := self._options.max_depth) is not None:
            tests.append(f"length({path}) - length(replace({path}, '/', '')) < {depth}")
        whole = _behind(lead, path)
        if suspects := [glob.sql(whole, inside=True) for glob in self._globs if not glob.includes]:
            # Few paths lie in a folder that an excluding glob matches. Only those are taken apart.
            last_first = self._globs[::-1]
            regexes = ", ".join(literal(glob.regex()) for glob in last_first)
            excludes = ", ".join(str(not glob.includes) for glob in last_first)
            arguments = f"{literal(lead)}, {path}, ARRAY[{regexes}], ARRAY[{excludes}]"
            excluded = f"in_excluded_folder({arguments})"
            tests.append(f"(NOT ({' OR '.join(suspects)}) OR NOT {excluded})")
        return tests

    def _type_cases(self, path: str) -> list[str]:
        options, cases = self._options, []
        chosen = [*words(options.type), *(f"!{name}" for name in words(options.type_not))]
        for verdict, names in groupby(reversed(chosen), lambda name: name[:1] != "!"):
            own = types.globs((name.removeprefix("!") for name in names), words(options.type_add))
            regex = "|".join(map(glob_regex, own))
            cases.append(f"WHEN split_part({path}, '/', -1) ~ {literal(regex)} THEN {verdict}")
        return cases

    @property
    def names_files(self) -> bool:
        """Whether a glob names an extension or a whole file name, and so brings in text files."""
        return bool(self._namings)

    def names_sql(self, path: str, lead: str) -> str:
        """`names`, in SQL."""
        tests = []
        for ignores_case, operator in ((False, "~"), (True, "~*")):
            if own := [each.pattern for each in self._namings if each.ignores_case == ignores_case]:
                regex = "|".join(map(glob_regex, own))
                tests.append(f"{_behind(lead, path)} {operator} {literal(regex)}")
        return f"({' OR '.join(tests)})"

    def names(self, path: str, lead: str) -> bool:
        """Whether a glob names this file, by its extension or its whole name."""
        return self._matches(self._namings, lead + path)

    def includes_folder(self, path: str, lead: str) -> bool:
        return self._matches([glob for glob in self._globs if glob.includes], lead + path)

    def _matches(self, globs: Sequence[Glob], path: str) -> bool:
        for glob in globs:
            if glob not in self._matchers:
                self._matchers[glob] = glob.matcher()
            if self._matchers[glob].fullmatch(path):
                return True
        return False


def _globs(options: Where) -> list[Glob]:
    globs = []
    for ignores_case, given in ((False, options.glob), (True, options.iglob)):
        for text in words(given):
            includes, only_folders = text[:1] != "!", text.endswith("/")
            pattern = text.removeprefix("!").rstrip("/")
            globs.append(Glob(pattern, includes, only_folders, ignores_case))
            if includes and only_folders and not options.working_folder:
                # Away from the shell, `docs/` stands for all that such a folder holds.
                inside = f"{pattern}/**" if "/" in pattern else f"**/{pattern}/**"
                globs.append(Glob(inside, True, False, ignores_case))
    return globs


def _behind(lead: str, path: str) -> str:
    return f"({literal(lead)} || {path})" if lead else path
