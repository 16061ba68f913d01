"""Run the notebooks, or those named, and store them with their outputs."""

import sys
import tempfile
import warnings
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError
from traitlets.config import Config

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"

_WIDGET = "application/vnd.jupyter.widget-view+json"
_CELL_TIMEOUT_S = 90


def executed(path: Path) -> nbformat.NotebookNode:
    """Raises if a cell fails. The widgets' state is in the metadata."""
    try:
        return _executed_once(path)
    except CellTimeoutError as error:
        # On rare occasions nbclient waits for ever for a kernel that is idle.
        warnings.warn(f"{path.name} is run again: {error}", stacklevel=1)
        return _executed_once(path)


def _executed_once(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as sockets:
        NotebookClient(
            notebook,
            timeout=_CELL_TIMEOUT_S,
            record_timing=False,
            config=Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"}),
            resources={"metadata": {"path": str(path.parent)}},
        ).execute()
    return notebook


def store(path: Path) -> None:
    notebook = executed(path)
    # Sliders and progress bars are dead without a kernel.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [one for one in cell.outputs if _WIDGET not in one.get("data", {})]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for notebook_path in list(map(Path, sys.argv[1:])) or sorted(FOLDER.glob("*.ipynb")):
        store(notebook_path)
