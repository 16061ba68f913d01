"""The numbers of a prediction as fields, made from their declarations in the core."""

from __future__ import annotations

from dataclasses import MISSING, field, make_dataclass

from pgstatsim import _core

DECLARED = {figure.name: figure for figure in _core.all_figures() if not figure.is_internal}
WHOLE_FIGURES = frozenset(name for name, figure in DECLARED.items() if figure.is_whole)


def type_of(figure: _core.Figure) -> str:
    return ("int" if figure.is_whole else "float") + (" | None" if figure.may_be_null else "")


def _default_of(figure: _core.Figure) -> object:
    if figure.is_required:
        return MISSING
    return None if figure.may_be_null else 0


Figures = make_dataclass(
    "Figures",
    [(name, type_of(one), field(default=_default_of(one))) for name, one in DECLARED.items()],
    namespace={"__module__": __name__},
    frozen=True,
    kw_only=True,
)
