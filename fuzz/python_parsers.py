"""Fuzzes one of the Python parsers, guided by coverage. Needs atheris."""

import argparse
import random
import sys
import traceback
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests" / "python"))

with atheris.instrument_imports(include=["pgstatsim"]):
    from contract import check
    from samples import SAMPLES, damage


def mutate(data, max_size, seed):
    chance = random.Random(seed)
    if chance.random() < 0.5:
        return atheris.Mutate(data, max_size)
    return damage(data, chance)[:max_size]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=SAMPLES)
    parser.add_argument("seconds", type=int)
    parser.add_argument("seeds", nargs="*", help="folders with more files to start from")
    arguments = parser.parse_args()
    folder = ROOT / "build" / "fuzz" / arguments.target
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for index, sample in enumerate(SAMPLES[arguments.target]):
        (corpus / f"sample-{index}").write_text(sample)
    finds = set()

    def test_one(data):
        # The run goes on after a find, and keeps one input for each place that fails.
        try:
            check(arguments.target, data, folder)
        except Exception as error:  # noqa: BLE001
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = f"find-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if name not in finds:
                finds.add(name)
                (folder / name).write_bytes(data)
                print(f"{folder / name}: {ascii(error)[:200]}", flush=True)

    options = (
        *(f"-max_total_time={arguments.seconds}", f"-artifact_prefix={folder}/"),
        *("-max_len=16000", "-len_control=0", "-timeout=10", "-rss_limit_mb=1000", "-verbosity=0"),
        "-print_final_stats=1",
    )
    atheris.Setup(
        [sys.argv[0], *options, str(corpus), *arguments.seeds], test_one, custom_mutator=mutate
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
