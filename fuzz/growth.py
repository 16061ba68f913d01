"""Looks for reading times that grow faster than the file, which small inputs do not show."""

import argparse
import random
import re
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests" / "python"))

from contract import check  # noqa: E402
from samples import SAMPLES  # noqa: E402

_SMALL_CHARS = 6000
_FACTOR = 8
_NOTICEABLE_S = 0.04
_PATIENCE_S = 3


def stretch(chance):
    """A sample cut in two, and a piece to repeat in between."""
    target = chance.choice(list(SAMPLES))
    words = re.findall(r"\w+|\W", chance.choice(SAMPLES[target]))
    at = chance.randrange(len(words))
    own = "".join(words[at : at + chance.choice((1, 1, 2, 3, 8))])
    piece = chance.choice((own, own, chance.choice(" \t\n,;|#-+\"'\\({[$1a")))
    return target, "".join(words[:at]), piece, chance.choice(("", "x")) + "".join(words[at:])


def reading_time_s(case, chars, folder):
    target, before, piece, after = case
    data = (before + piece * (chars // len(piece)) + after).encode()
    start_s = time.process_time()
    signal.alarm(_PATIENCE_S)
    # Other faults are for the fuzzer to find.
    with suppress(Exception):
        check(target, data, folder, uses_result=False)
    signal.alarm(0)
    return time.process_time() - start_s


def give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int)
    end_s = time.monotonic() + parser.parse_args().seconds
    folder = ROOT / "build" / "fuzz" / "growth"
    folder.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGALRM, give_up)
    chance, tried = random.Random(), 0
    while time.monotonic() < end_s:
        case = target, before, piece, after = stretch(chance)
        tried += 1
        small_s = reading_time_s(case, _SMALL_CHARS, folder)
        if small_s < _NOTICEABLE_S:
            continue
        large_s = reading_time_s(case, _SMALL_CHARS * _FACTOR, folder)
        if large_s > min(3 * _FACTOR * small_s, _PATIENCE_S / 2):
            print(f"{target}, {large_s:.1f} s: {piece!r} between {before[-20:]!r}, {after[:20]!r}")
    print(f"{tried:,} files tried")


if __name__ == "__main__":
    main()
