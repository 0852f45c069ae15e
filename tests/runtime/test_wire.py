"""Values survive the wire, and no bytes from a student can do more than be refused."""

import contextlib
import random
import socket

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from grader import close
from grader.runtime.wire import messages
from grader.runtime.wire.channel import Broken, Channel
from grader.runtime.wire.peer import JudgePeer, StudentPeer
from grader.values.packing import Unsendable

LIMIT = 2**20
NUMERIC = hnp.boolean_dtypes() | hnp.integer_dtypes(endianness="=")
NUMERIC |= hnp.floating_dtypes(endianness="=")
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
LEAVES |= hnp.arrays(NUMERIC, hnp.array_shapes(min_dims=0, min_side=0, max_side=3))
VALUES = st.recursive(
    LEAVES,
    lambda items: (
        st.lists(items, max_size=3)
        | st.tuples(items, items)
        | st.dictionaries(st.text(max_size=3), items, max_size=3)
    ),
    max_leaves=8,
)


def peers():
    return StudentPeer(None, LIMIT), JudgePeer(None, LIMIT)


@given(VALUES)
def test_a_value_arrives_as_it_was_sent(value):
    student, judge = peers()
    packed = student.pack(value)
    arrived = judge.unpack(packed)
    np.testing.assert_equal(arrived, value)
    assert type(arrived) is type(value)
    assert judge.pack(arrived) == packed


@given(hnp.arrays(float, hnp.array_shapes(max_side=3), elements=st.floats(-1e6, 1e6)), st.data())
def test_lists_and_arrays_are_equal_but_shapes_and_errors_are_not(array, data):
    assert close(array.tolist(), array) and close(array * (1 + 1e-10), array.tolist())
    assert not close(array[None], array)
    spoiled = array.copy()
    spoiled.flat[data.draw(st.integers(0, array.size - 1))] += 0.1
    assert not close(spoiled, array)


def test_a_generator_and_its_children_depend_on_the_seed():
    student, judge = peers()
    arrived = [student.unpack(judge.pack(np.random.default_rng(seed))) for seed in (1, 1, 2)]
    first, again, other = (rng.spawn(1)[0].random() for rng in arrived)
    assert first == again != other


def test_damaged_values_are_refused_or_read_and_nothing_else():
    student, judge = peers()
    z = sp.Symbol("z")
    samples = [
        [np.eye(2), (1, 2.5, "a", None), {"k": {1, 2}}, 10**30, 1j, np.float16, np.float32(1)],
        [sp.Piecewise((z**2, z > 0), (sp.exp(-z) / 3, True)), sp.Matrix([[z, 0.5]])],
        [np.random.default_rng(0), lambda: 0, np.dtype("i2"), b"bytes"],
    ]
    rng, refused = random.Random(0), 0
    for packed in map(student.pack, samples):
        for _ in range(4000):
            damaged = bytearray(packed)
            for _ in range(rng.randint(1, 3)):
                at = rng.randrange(len(damaged))
                damaged[at : at + rng.choice([0, 1, 1, 2])] = rng.randbytes(rng.choice([0, 1, 1]))
            try:
                judge.unpack(bytes(damaged))
            except Unsendable:
                refused += 1
    assert 6000 < refused < 12000


@pytest.mark.parametrize(
    "tree",
    [
        b"\x92\x00" * 50_000 + b"\xc0",  # Lists in lists.
        b"\x94\x06\xa3<f8\xce\x00\x98\x96\x80\xce\x00\x98\x96\x80",  # A huge shape with no data.
        b"\x93\x06\xa2|O\x01",  # An array of objects.
        b"\xdd\xff\xff\xff\xff",  # A list that claims four billion items.
    ],
    ids=["deep", "huge", "objects", "long"],
)
def test_hostile_values_are_refused(tree):
    with pytest.raises(Unsendable):
        peers()[1].unpack(len(tree).to_bytes(4) + tree)


def test_damaged_messages_break_the_channel_and_nothing_else():
    rng, broken = random.Random(0), 0
    ours, theirs = socket.socketpair()
    with ours, theirs:
        raised = messages.Raised("E", "message", 1, 2)
        Channel(theirs, "student", LIMIT).send(messages.Ran(raised, ["f"], {"g": "int"}, b"", 0))
        frame = ours.recv(LIMIT)
        for _ in range(2000):
            damaged = bytearray(frame)
            damaged[rng.randrange(8, len(frame))] = rng.randrange(256)
            theirs.sendall(damaged)
            broken += 1
            with contextlib.suppress(Broken):
                assert isinstance(Channel(ours, "judge", LIMIT).receive(), messages.Message)
                broken -= 1
        theirs.sendall((LIMIT + 1).to_bytes(8))
        with pytest.raises(Broken):
            Channel(ours, "judge", LIMIT).receive()
    assert 500 < broken < 2000
