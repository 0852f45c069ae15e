"""Sends values as a student's process does, for the tests of `grader.values`."""

from grader.judge.plain import unpacked
from grader.runtime.wire.peer import JudgePeer, StudentPeer
from grader.values import behaviour
from grader.values.compare import Tolerance, differences
from grader.values.describe import contrast, show
from grader.values.locking import LockedValue

LIMIT = 16 * 2**20


def sent(value):
    return StudentPeer(None, LIMIT).pack(value)


def arrived(value):
    """As an author's check gets it."""
    return JudgePeer(None, LIMIT).unpack(sent(value))


def first_difference(returned, expected, **options):
    pair = unpacked(sent(returned)), unpacked(sent(expected))
    return next(differences(*pair, Tolerance.of(**options)), None)


def unlocks(returned, expected, **options):
    packed = sent(expected)
    locked = LockedValue.of(unpacked(packed), packed, Tolerance.of(**options), "salt")
    return locked.opened_by(unpacked(sent(returned))) == packed


def assert_refused_or_usable(value, rng, tries):
    """Whatever damaged bytes unpack to, the judge can compare, show and digest it."""
    packed = sent(value)
    expected, outcomes = unpacked(packed), set()
    for _ in range(tries):
        damaged = bytearray(packed)
        damaged[rng.randrange(4, len(damaged))] = rng.randrange(256)
        returned = unpacked(bytes(damaged))
        outcomes.add(type(returned) is type(expected))
        assert show(returned) and behaviour.of_value(returned)
        for difference in differences(returned, expected, Tolerance()):
            assert contrast(returned, expected, difference) and behaviour.of_difference(difference)
    assert True in outcomes
