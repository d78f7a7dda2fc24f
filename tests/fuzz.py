"""Coverage-guided fuzzing of Askance's own parsers. Any error but `BadInput` is a finding.

python -m tests.fuzz [NAME] -max_total_time=60
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["askance"]):
    from askance.errors import BadInput
    from tests.parsers import PARSERS, SEEDS

if __name__ == "__main__":
    names = [name for name in sys.argv[1:] if name in PARSERS] or list(PARSERS)
    with tempfile.TemporaryDirectory() as scratch:

        def parse(data):
            """The first byte chooses the parser."""
            with contextlib.suppress(BadInput):
                PARSERS[names[sum(data[:1]) % len(names)]](data[1:], Path(scratch))

        (corpus := Path(scratch, "corpus")).mkdir()
        for number, name in enumerate(names):
            (corpus / name).write_bytes(bytes([number]) + SEEDS[name].encode())
        flags = [flag for flag in sys.argv[1:] if flag.startswith("-")]
        atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", "-max_len=2000", *flags], parse)
        atheris.Fuzz()
