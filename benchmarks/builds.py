"""A commit of this project, installed as a user would, with its C++ benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# What wait4 says of a child includes the memory of its parent.
WITH_PEAK_MEMORY = """
from pgstatsim.cli.main import main
assert main() == 0
print(*(line for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def output_of(*command):
    words = list(map(str, command))
    run = subprocess.run(words, capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{run.stderr}")
    return run.stdout


@dataclass(frozen=True)
class Run:
    #: From start to exit.
    seconds: float
    output: str


def timed(*command):
    started_s = time.perf_counter()
    output = output_of(*command)
    return Run(time.perf_counter() - started_s, output)


class Build:
    def __init__(self, folder, commit):
        """Without a commit, it takes the files of the checkout as they are."""
        self.folder = folder
        stamp = folder / "install_s"
        if not stamp.exists():
            source = self._copy_source(commit)
            install_s = self.install()
            options = ("-DPGSTATSIM_BENCHMARKS=ON", "-DPGSTATSIM_TESTS=OFF")
            output_of("cmake", "-S", source, "-B", folder / "cpp", *options)
            output_of("cmake", "--build", folder / "cpp", "--parallel", str(os.cpu_count()))
            stamp.write_text(str(install_s))
        self.install_s = float(stamp.read_text())

    def install(self):
        """Into a new virtual environment. Returns the seconds that pip took."""
        venv = self.folder / "venv"
        output_of(sys.executable, "-m", "venv", "--clear", venv)
        return timed(venv / "bin/pip", "install", self.folder / "source").seconds

    def run(self, *arguments):
        return timed(self.folder / "venv/bin/pgstatsim", *arguments)

    def peak_mb(self, *arguments):
        output = output_of(self.folder / "venv/bin/python", "-c", WITH_PEAK_MEMORY, *arguments)
        return int(output.split()[-2]) / 1024

    def benchmark(self, name):
        program = self.folder / "cpp/benchmarks/pgstatsim_benchmarks"
        flags = (f"--benchmark_filter=^{name}$", "--benchmark_format=json")
        (row,) = json.loads(output_of(program, *flags))["benchmarks"]
        return row

    def ns_per_statement(self, name):
        return 1e9 / self.benchmark(name)["items_per_second"]

    def _copy_source(self, commit):
        source = self.folder / "source"
        source.mkdir(parents=True)
        if commit:
            archive = self.folder / "source.tar"
            output_of("git", "-C", ROOT, "archive", "--output", archive, commit)
            shutil.unpack_archive(archive, source)
            return source
        listed = output_of(
            "git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard"
        )
        for name in listed.splitlines():
            if (ROOT / name).exists():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, source / name)
        return source
