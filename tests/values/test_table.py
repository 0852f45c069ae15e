"""The table of types reads what notebooks of format 1 hold."""

import numpy as np

from grader.runtime.wire.peer import StudentPeer
from grader.values import behaviour
from grader.values.table import BY_TAG, TYPES

DATA = [None, True, -3, 2**70, 1.5, 1j, "é", b"b", (1, 2.0), np.eye(2, dtype="i1")]
DATA += [np.float32(1.5), {1, 2}, {"a": [1]}, {1: 2}]
# As version 0.1.0 packed and digested them.
PACKED_DATA = bytes.fromhex(
    "000000629f00c0c3fd9204c409400000000000000000cb3ff80000000000009305cb0000000000000000cb3ff000"
    "0000000000a2c3a9c40162930101cb40000000000000009406a37c693102029207a33c66349302010292039301a1"
    "61920001920393010102010000010000c03f"
)
DIGEST = b"6912a8df6d69579ea0115782"
PACKED_OTHERS = bytes.fromhex(
    "000000c096009209a33c66329208a33c6932920b9392a3506f770292a653796d626f6ca17a93a64e756d626572a1"
    "32a131920a95039301ad6269745f67656e657261746f72a550434736349301a5737461746593039301a573746174"
    "659204c4101aa1b5345996452d09585eb7a69561e39301a3696e639204c410418ddadb3af71a82588133bc447873"
    "a99301aa6861735f75696e743332009301a875696e746567657200940c0000ba6275696c74696e5f66756e637469"
    "6f6e5f6f725f6d6574686f64"
)


def test_data_is_packed_and_digested_as_in_format_1():
    peer = StudentPeer(None, 2**20)
    np.testing.assert_equal(peer.unpack(PACKED_DATA), DATA)
    assert peer.pack(DATA) == PACKED_DATA
    assert behaviour.of_value(DATA) == DIGEST


def test_dtypes_formulas_generators_and_handles_of_format_1_unpack():
    kind, dtype, formula, rng, handle = StudentPeer(None, 2**20).unpack(PACKED_OTHERS)
    assert (kind, dtype, str(formula)) == (np.float16, np.dtype("i2"), "z**2")
    assert rng.random() == np.random.default_rng(0).random()
    assert repr(handle) == "<builtin_function_or_method>"


def test_no_two_types_share_a_tag():
    assert len(BY_TAG) == sum(entry.tag is not None for entry in TYPES)
