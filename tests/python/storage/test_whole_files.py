"""Files are written whole or not at all, and never over an input."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pgstatsim
from capped import run_command, run_python
from exports import recurring, write_export
from pgstatsim.measuring.saved_rounds import SavedRounds

FAST = "--model analytic"
ROOM_BYTES = 100


@pytest.fixture(scope="module", autouse=True)
def font_cache():
    """matplotlib writes it at its first use, which must not be under the cap."""
    import matplotlib.font_manager  # noqa: F401


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        (f"predict {FAST} --plot", "old.png"),
        (f"advise {FAST} --html", "old.html"),
        ("calibrate --quick --output", "old.json"),
        (f"sweep {FAST} --max 100,200 --output", "old.csv"),
    ],
)
def test_a_full_disk_leaves_the_old_file(flags, name, tmp_path):
    (tmp_path / name).write_text("old")
    run = run_command(*flags.split(), name, folder=tmp_path, file_bytes=ROOM_BYTES)
    assert "too large" in run.refusal
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_nor_is_a_part_of_a_folder_left(tmp_path):
    run = run_command("measure", "--write-scripts", "new", folder=tmp_path, file_bytes=ROOM_BYTES)
    assert "new: cannot be written" in run.refusal
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("thing", ["Scenario(max=100)", "predict(model='analytic')"])
def test_nor_a_part_of_what_python_saves(thing, tmp_path):
    program = f"import pgstatsim; pgstatsim.{thing}.save('new')"
    run = run_python("-c", program, folder=tmp_path, file_bytes=10)
    assert "InputError: new: cannot be written" in run.err
    assert list(tmp_path.iterdir()) == []


def test_a_sweep_goes_on_once_there_is_room(tmp_path):
    seeds = ",".join(map(str, range(500)))
    flags = ("sweep", *FAST.split(), "--seed", seeds, "--output", "rows.csv")
    refusal = run_command(*flags, folder=tmp_path, file_bytes=100_000).refusal
    assert "run it again to go on" in refusal
    assert not (tmp_path / "rows.csv").exists()
    assert "from before" in run_command(*flags, folder=tmp_path).out
    assert pgstatsim.load(tmp_path / "rows.csv")["seed"].tolist() == list(range(500))


def test_a_full_standard_output_gets_one_line(tmp_path):
    with (tmp_path / "out").open("w") as out:
        run = run_command("machines", folder=tmp_path, file_bytes=ROOM_BYTES, stdout=out)
    assert "standard output" in run.refusal


def test_a_replaced_file_stays_private(tmp_path):
    path = tmp_path / "scenario.toml"
    path.touch(0o600)
    pgstatsim.Scenario().save(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    pgstatsim.Scenario().save(tmp_path / "new")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(pgstatsim.InputError, match="cannot be written: there is no such folder"):
        pgstatsim.Scenario().save(tmp_path / "absent" / "new")


def test_a_sweep_does_not_replace_its_scenario(cli, tmp_path):
    path = tmp_path / "scenario.toml"
    pgstatsim.Scenario(model="analytic").save(path)
    assert "would be lost" in cli("sweep", path, "--max", "100,200", "--output", path).refusal
    with pytest.raises(pgstatsim.InputError, match="would be lost"):
        pgstatsim.sweep(path, max=[100, 200], output=path)
    assert pgstatsim.Scenario.load(path) == {"model": "analytic"}


@pytest.mark.parametrize(
    "flags",
    [
        f"sweep {FAST} --max 100,200 --against workload=in.svg --output in.svg",
        f"sweep {FAST} --max 100,200 --output new.svg --plot new.svg",
        "predict --workload in.svg --plot ./in.svg",
        "timeline --workload in.svg --plot in.svg",
        "compare in.svg other --plot in.svg",
    ],
)
def test_no_output_replaces_an_input_or_another(cli, flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(write_export(Path("in.svg"), recurring(20, 5)), "other")
    assert "would be lost" in cli(*flags.split()).refusal
    assert Path("in.svg").read_text() == Path("other").read_text()


def test_a_name_that_is_too_long(cli):
    assert "cannot be written" in cli("predict", "--plot", "x" * 300 + ".png").refusal


def test_save_never_replaces_what_the_answer_was_made_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_export(Path("view.csv"), recurring(20, 5))
    Path("runs").mkdir()
    Path("runs/1.txt").write_text("5\n6\n")
    pgstatsim.Scenario(workload="view.csv", model="analytic").save("question.toml")
    Path("link.csv").symlink_to("view.csv")
    scenario = pgstatsim.Scenario.load("question.toml").replace(max=200)
    advice = pgstatsim.advise(scenario)
    pgstatsim.predict("question.toml").save("answer.json")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for save, name in [
        (advice.save, "question.toml"),
        (advice.save_html, "link.csv"),
        (pickle.loads(pickle.dumps(advice)).save, tmp_path / "view.csv"),
        (pgstatsim.predict("question.toml").save, "./question.toml"),
        (pgstatsim.load("answer.json").save, "view.csv"),
        (pgstatsim.compare("runs", [4, 5]).save, "runs/1.txt"),
        (pgstatsim.read("answer.json").save, "answer.json"),
        (scenario.save, "view.csv"),
    ]:
        with pytest.raises(pgstatsim.InputError, match="would be lost"):
            save(name)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
    scenario.save("question.toml")
    advice.save("answer.json")
    assert pgstatsim.load("answer.json").now.max == pgstatsim.Scenario.load("question.toml")["max"]


@pytest.mark.parametrize("second_max", ["100,200", "300,400"])
def test_a_second_sweep_to_one_output_is_refused(tmp_path, second_max):
    refusals = []

    class Interrupting(ThreadPoolExecutor):
        def submit(self, *work):
            flags = f"sweep {FAST} --max {second_max} --output rows.csv"
            refusals.append(run_command(*flags.split(), folder=tmp_path).refusal)
            return super().submit(*work)

    with Interrupting() as executor:
        pgstatsim.sweep(
            max=[100, 200], model="analytic", output=tmp_path / "rows.csv", executor=executor
        )
    assert "rows.csv: another command is writing it" in refusals[0]
    assert pgstatsim.load(tmp_path / "rows.csv")["max"].tolist() == [100, 200]
    assert [path.name for path in tmp_path.iterdir()] == ["rows.csv"]


def test_so_is_a_second_experiment_to_one_folder(cli, tmp_path):
    first = SavedRounds(tmp_path / "rounds", [])
    assert "another command" in cli("measure", "--output", tmp_path / "rounds").refusal
    assert first.folder.is_dir()
    first.close()
