"""Applies the markers that Otter Assign finds on the lines of a cell."""

import re

from grader.courses.otter.cases import Malformed

_DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")
_BEGIN_SOLUTION = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?")
_SOLUTION = re.compile(r"# ?SOLUTION")
_TARGETS = re.compile(r"\s*[\w.]+(?:\[.*\])?(?:,\s*[\w.]+(?:\[.*\])?)*\s*=(?!=)")
_BEGIN_IGNORE = re.compile(r"\s*#\s*BEGIN\s*IGNORE", re.I)
_PLUGIN_CALL = re.compile(r"^.*# BEGIN PLUGIN( EXPORT)?[ \t]*\n(.*\n)*?.*# END PLUGIN[ \t]*$", re.M)


def without_ignored_lines(source: str) -> str:
    """Calls of plug-ins go too, as they hold YAML and not Python."""
    kept, inside = [], False
    for line in _PLUGIN_CALL.sub("", source).split("\n"):
        if line.rstrip().endswith("# END IGNORE"):
            if not inside:
                raise Malformed("`# END IGNORE` has no `# BEGIN IGNORE` above it")
            inside = False
        elif _BEGIN_IGNORE.match(line):
            inside = True
        elif not inside and not line.rstrip().endswith("# IGNORE"):
            kept.append(line)
    if inside:
        raise Malformed("`# BEGIN IGNORE` has no `# END IGNORE` below it")
    return "\n".join(kept)


def without_solutions(source: str) -> str:
    kept, inside = [], False
    for line in source.split("\n"):
        if line.rstrip().endswith(_DROPPED):
            continue
        if line.rstrip().endswith("# END SOLUTION"):
            if not inside:
                raise Malformed("`# END SOLUTION` has no `# BEGIN SOLUTION` above it")
            inside = False
        elif inside:
            continue
        elif begin := _BEGIN_SOLUTION.match(line):
            inside = True
            if not begin[2]:
                kept.append(f"{begin[1]}...")
        else:
            kept.append(_with_gap(line) if _SOLUTION.search(line) else line)
    if inside:
        raise Malformed("`# BEGIN SOLUTION` has no `# END SOLUTION` below it")
    return "\n".join(kept)


def _with_gap(line: str) -> str:
    if assigned := _TARGETS.match(line):
        return f"{assigned[0]} ..."
    return line[: len(line) - len(line.lstrip())] + "..."


def with_student_seed(source: str, variable: str, seed: object) -> str:
    assignment = re.compile(rf"^([ \t]*{re.escape(variable)})[ \t]*=(?!=).*", re.M)
    return assignment.sub(lambda found: f"{found[1]} = {seed}", source)
