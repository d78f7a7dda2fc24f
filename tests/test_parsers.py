"""Each parser reads its sound input, and answers a damaged one with a result or `BadInput`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askance.errors import BadInput
from tests.parsers import PARSERS, SEEDS

PIECES = st.sampled_from([b"", b"\0", b"\xff", b'"', b"[", b"{", b"<", b"\n", b"-", b"9" * 30, b"1e999", b"\\ud800"])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), PIECES | st.binary(max_size=4)), min_size=1, max_size=4)


@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_input_is_read_or_refused_in_a_sentence(name, tmp_path):
    @settings(max_examples=60)
    @given(EDITS)
    def damage(edits):
        data = SEEDS[name].encode()
        for share, length, piece in edits:
            data = data[: (at := int(share * len(data)))] + piece + data[at + length :]
        try:
            PARSERS[name](data, tmp_path)
        except BadInput as error:
            assert str(error).strip() and "Traceback" not in str(error)

    PARSERS[name](SEEDS[name].encode(), tmp_path)
    damage()
