"""Migrates the practice cases of a notebook that version 0.1 handed out, from format 1 to 2."""

from typing import Any

_KINDS = {
    "CasesTrial": "CasesCheck",
    "FreeTrial": "AssertsCheck",
    "ValueTrial": "ValueCheck",
    "FormulaTrial": "FormulaCheck",
    "WrittenTrial": "WrittenCheck",
    "BanTrial": "BanCheck",
    "Withheld": "GradingOnly",
}
_FIELDS = {"share": "max_score", "seal": "fingerprint"}


def migrated(bundle: dict[str, Any]) -> dict[str, Any]:
    suites = [suite | {"checks": list(map(_check, suite["trials"]))} for suite in bundle["keys"]]
    return {"format": 2, "suites": suites, "files": bundle["files"]}


def _check(old: dict[str, Any]) -> dict[str, Any]:
    check = {_FIELDS.get(name, name): value for name, value in old.items()}
    check["type"] = _KINDS[old["type"]]
    check["points"] = None if check.pop("shared") else old["share"]
    return check
