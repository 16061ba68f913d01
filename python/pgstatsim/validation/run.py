"""How far the predictions can be trusted."""

from __future__ import annotations

from collections.abc import Iterable

from pgstatsim import _core
from pgstatsim.base.arguments import File, check_paths, check_switches, names_given, texts_of
from pgstatsim.errors import InputError
from pgstatsim.storage.inputs_used import remembering_inputs
from pgstatsim.validation.cases import predict_cases
from pgstatsim.validation.measurements import load_sources
from pgstatsim.validation.result import Validation
from pgstatsim.validation.scores import score_cases
from pgstatsim.validation.verdicts import judge_mails, verdict_sources


@remembering_inputs
def validate(
    *,
    sources: Iterable[str] | str | None = None,
    live: bool = False,
    scenarios: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    machine: File | None = None,
    bindir: File | None = None,
    progress: bool = True,
) -> Validation:
    """Predict every measured case, or those whose source's name starts with one of `sources`.

    With `live`, random scenarios are predicted and then measured on this machine instead.
    docs/measure.md explains the options that follow it.

    >>> {case.role for case in validate(sources="lab_evictions").cases}
    {'unfitted'}
    """
    check_switches(live=live, progress=progress)
    check_paths(machine=machine, bindir=bindir)
    if not live:
        if given := names_given(
            scenarios=scenarios, seconds=seconds, seed=seed, machine=machine, bindir=bindir
        ):
            raise InputError(f"options such as {given[0]} go with live; give that too")
        return _check_stored(sources, progress=progress)
    if sources is not None:
        raise InputError("live draws its own scenarios, so it takes no source")
    from pgstatsim.validation.live_check import check_live

    return check_live(
        scenarios=scenarios,
        seconds=seconds,
        seed=seed,
        machine=machine,
        bindir=bindir,
        progress=progress,
    )


def _check_stored(sources: Iterable[str] | str | None, *, progress: bool) -> Validation:
    known = load_sources()
    names = list(dict.fromkeys([*(source.name for source in known), *verdict_sources()]))
    if sources is None:
        sources = names
    prefixes = texts_of("sources", sources)
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in names):
            nearest = _core.nearest_name(ascii(prefix)[1:-1], names)
            raise InputError(f"unknown source {prefix!r}; did you mean {nearest}?")
    chosen = [source for source in known if source.name.startswith(prefixes)]
    cases = predict_cases(chosen, progress=progress)
    return Validation(
        cases=tuple(cases),
        scores=tuple(score_cases(cases)),
        verdicts=tuple(judge_mails(prefixes)),
        credits={source.name: f"{source.title}. {source.credit}" for source in chosen},
    )
