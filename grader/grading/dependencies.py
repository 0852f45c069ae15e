"""Works out which modules a change among the installed libraries can reach."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from grader.runtime.sandbox.readable import library_folders

# An optional dependency counts, as openpyxl does for pandas, unless it only serves developers.
_FOR_DEVELOPERS = re.compile(r"extra == .[\w-]*(test|dev|doc|lint|typ|all|bench|example|build)")
_JUDGES_OWN = {"numpy", "sympy", "python_flint", "msgspec", "lark", "ipython"}
_EXTRA = re.compile(r"\bextra\s*==")


class LibraryChanges:
    """Between two lists from `environment.installed`, of which the second is the present one."""

    def __init__(self, before: Sequence[str], now: Sequence[str], folders: Iterable[Path]) -> None:
        self._path = [*library_folders(), *map(str, folders)]
        changed = {_normal(each.split("-")[0]) for each in set(before) ^ set(now)}
        present = {_normal(each.split("-")[0]) for each in now}
        self._has_removals = bool(changed - present)
        distributions = {}
        needed_by: dict[str, set[str]] = defaultdict(set)
        usable_by: dict[str, set[str]] = defaultdict(set)
        for distribution in metadata.distributions(path=self._path):
            fields = distribution.metadata
            distributions[name := _normal(fields["Name"] or "")] = distribution
            for line in fields.get_all("Requires-Dist") or []:
                if not _FOR_DEVELOPERS.search(line):
                    users = usable_by if _EXTRA.search(line) else needed_by
                    users[_normal(re.split(r"[^\w.-]", line)[0])].add(name)
        self._reach_the_judge = not _with_dependants(changed, needed_by).isdisjoint(_JUDGES_OWN)
        reached = _with_dependants(changed.union(*(usable_by[n] for n in changed)), needed_by)
        reached -= {"grader", *_JUDGES_OWN}  # What they can optionally use changes no grade.
        self._modules = set(reached)
        for name in reached.intersection(distributions):
            self._modules.update(map(_normal, _top_modules(distributions[name])))

    def spare(self, modules: Iterable[str]) -> bool:
        """Whether the judge and all of these modules behave as before."""
        return not (self._reach_the_judge or any(map(self._reach, modules)))

    def _reach(self, module: str) -> bool:
        if _normal(module) in self._modules:
            return True
        if not self._has_removals or module in sys.stdlib_module_names or module == "grader":
            return False
        # What a removed library provided can no longer be looked up, so it may have been this.
        return PathFinder.find_spec(module, self._path) is None


def _with_dependants(names: set[str], needed_by: Mapping[str, set[str]]) -> set[str]:
    found, waiting = set(names), list(names)
    while waiting:
        new = needed_by.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def _top_modules(distribution: metadata.Distribution) -> set[str]:
    paths = (distribution.read_text("RECORD") or "").splitlines()
    declared = (distribution.read_text("top_level.txt") or "").split()
    return {re.split(r"[/.,]", path)[0] for path in paths}.union(declared) - {""}


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
