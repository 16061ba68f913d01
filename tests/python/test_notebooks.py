import json
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


def kinds_of(outputs):
    """A warning or an error counts as itself."""
    return [
        kind
        for output in outputs
        for kind in output.get("data") or [output.get("ename") or output.get("text")]
        if kind not in ("text/plain", "application/vnd.jupyter.widget-view+json")
    ]


def outputs_of(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_what_is_stored(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = runpy.run_path(str(ROOT / "scripts" / "run_notebooks.py"))["executed"](path)
    kinds = kinds_of(outputs_of(notebook))
    assert set(kinds) <= {"image/png", "text/html"}
    assert kinds.count("image/png") >= 2
    stored = kinds_of(outputs_of(json.loads(path.read_text())))
    assert sorted(kinds) == sorted(stored), "run scripts/run_notebooks.py"

    # A failure behind sliders does not stop the notebook.
    widgets = notebook.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json")
    states = [widget["state"] for widget in (widgets or {}).get("state", {}).values()]
    behind_sliders = [output for state in states for output in state.get("outputs", ())]
    assert kinds_of(behind_sliders) == (["image/png"] if "cliff" in path.stem else [])
