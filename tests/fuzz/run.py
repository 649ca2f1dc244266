"""Fuzzes one parser with atheris, which is not a dependency: `pip install atheris`.

    python tests/fuzz/run.py journal|front_matter|citations -max_total_time=60

Later arguments are libFuzzer's. It saves a failing input as `crash-…`; pass that file to repeat it.
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

with atheris.instrument_imports(include=["worklore"]):
    from fuzz.properties import PIECES


def main():
    targets = {holds.__name__: holds for holds in PIECES}
    if sys.argv[1:2] == [] or sys.argv[1] not in targets:
        sys.exit(__doc__)
    holds = targets[sys.argv[1]]
    pieces = PIECES[holds]

    def test_one(data):
        # Coverage cannot see into regular expressions, so high bytes stand for whole pieces.
        text = "".join(chr(byte) if byte < 128 else pieces[byte % len(pieces)] for byte in data)
        # As when a file is read.
        text = text.replace("\r", "\n")
        try:
            holds(text)
        except Exception:
            print(f"The text was {text!r}", file=sys.stderr)
            raise

    atheris.Setup([sys.argv[0], "-max_len=100", "-len_control=0", *sys.argv[2:]], test_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
