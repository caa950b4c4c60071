"""Runs a tinygrad program, unmodified, with the plug-in on. Importing this package has switched it on already."""

import argparse
import runpy
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m wavelift.tinygrad", description="Run a tinygrad program with wavelift as its AMD compiler."
    )
    parser.add_argument("-m", dest="is_module", action="store_true", help="the program is a module, as in python -m")
    parser.add_argument("program", help="a script, or with -m a module")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, default=[], help="passed to the program")
    args = parser.parse_args()

    sys.argv = [args.program, *args.arguments]
    if args.is_module:
        runpy.run_module(args.program, run_name="__main__", alter_sys=True)
    elif Path(args.program).exists():
        sys.path.insert(0, str(Path(args.program).resolve().parent))
        runpy.run_path(args.program, run_name="__main__")
    else:
        parser.error(f"there is no file {args.program!r}")


main()
