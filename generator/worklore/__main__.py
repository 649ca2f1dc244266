"""The `worklore` program, and `python -m worklore`."""

import gc
import sys


def main() -> None:
    # A hook runs after every tool call of an agent, and cannot spend the time that click takes.
    # Under another encoding, the command line first starts Python again in UTF-8.
    is_hook = sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}
    if is_hook and sys.getfilesystemencoding() == "utf-8":
        gc.disable()
        from worklore.hooks.running import run_hook

        run_hook(sys.argv[2:])
    # Most commands end within a moment, a tenth of which Python would spend looking for cycles:
    # while it imports, and again as it exits.
    gc.set_threshold(50_000)
    from worklore import cli

    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
