"""Fits machine profiles to the measured cases, and stores each fold's costs for `validate`.

Run it from the root of a checkout, and then build again:

    .venv/bin/python scripts/refit.py lab-zen4 lab-skylake core2duo-e6550 c7i
"""

from __future__ import annotations

import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

from pgstatsim.errors import InputError
from pgstatsim.storage.output_file import write_text
from pgstatsim.storage.profile_file import profile_json
from pgstatsim.validation.fitting import fit_profile
from pgstatsim.validation.measurements import files_of, load_sources


def refit(name: str, checkout: Path) -> None:
    priors_path = checkout / "validation" / "priors" / f"{name}.toml"
    if not priors_path.is_file():
        raise InputError.at(str(priors_path), "no such priors; run this from a checkout's root")
    priors = tomllib.loads(priors_path.read_text(encoding="utf-8"))
    rows = [
        row
        for source in load_sources(checkout / "validation")
        for row in source.measurements
        if row.profile == name and row.is_fitted and row.use != "unsound"
    ]
    machines = checkout / "models" / "machine" / "profiles"
    context = files_of(rows).to_core()
    # The base may have been fitted since the package was built.
    if base := priors["profile"].get("based_on"):
        context.add_profile(base, (machines / f"{base}.json").read_text(encoding="utf-8"))
    fit = fit_profile(priors, rows, lambda step: print(f"{name}: {step}", file=sys.stderr), context)
    if not fit.has_converged:
        raise InputError.at(str(priors_path), "the fit did not converge; raise most_rounds")
    write_text(machines / f"{name}.json", profile_json(fit.profile))
    write_text(checkout / "validation" / "folds" / f"{name}.json", profile_json(fit.folds))


def main(names: Sequence[str]) -> int:
    try:
        if not names:
            raise InputError("name the profiles to fit, such as lab-zen4")
        for name in names:
            refit(name, Path())
    except InputError as error:
        print(f"pgstatsim: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
