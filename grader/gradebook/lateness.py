"""How late a submission is, and what that costs."""

import datetime as dt
import math

from msgspec import Struct

from grader.settings import Rules, is_unzoned

# The world's clocks run from 12 hours behind UTC to 14 hours ahead.
_MOST_BEHIND, _MOST_AHEAD = 12 * 3600, 14 * 3600


class Lateness(Struct, frozen=True):
    days: int = 0  # Begun since the due date.
    share: float = 0.0  # Of the score.
    needs_zone: bool = False  # With the course's time zone known, the share could be another.


def lateness(time: dt.datetime, due: dt.datetime, rules: Rules) -> Lateness:
    """If only one of the two times has a zone, the student gets the benefit of the doubt."""
    seconds = time.timestamp() - due.timestamp()
    if not rules.late_penalty_per_day or is_unzoned(time) == is_unzoned(due):
        return _after(seconds, rules)
    less, more = (_MOST_BEHIND, _MOST_AHEAD) if is_unzoned(due) else (_MOST_AHEAD, _MOST_BEHIND)
    least, most = _after(seconds - less, rules), _after(seconds + more, rules)
    return Lateness(least.days, least.share, needs_zone=least.share != most.share)


def has_surely_passed(due: dt.datetime, time: dt.datetime, rules: Rules) -> bool:
    seconds = time.timestamp() - due.timestamp()
    return _after(seconds - _MOST_BEHIND if is_unzoned(due) else seconds, rules).days > 0


def _after(seconds: float, rules: Rules) -> Lateness:
    if seconds <= 60 * rules.grace_minutes:
        return Lateness()
    days = math.ceil(seconds / 86400)
    return Lateness(days, round(min(days * rules.late_penalty_per_day, rules.late_penalty_most), 9))
