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


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@dataclass(frozen=True)
class Run:
    #: From start to exit.
    seconds: float
    peak_mb: float
    output: str


def timed(*command):
    started_s = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - started_s, usage.ru_maxrss / 1024, output)


class Build:
    def __init__(self, folder, commit):
        """Without a commit, it takes the files of the checkout as they are."""
        self.folder = folder
        stamp = folder / "install_s"
        if not stamp.exists():
            source = self._copy_source(commit)
            output_of(sys.executable, "-m", "venv", folder / "venv")
            install_s = timed(folder / "venv/bin/pip", "install", "--quiet", source).seconds
            options = ("-DPGSTATSIM_BENCHMARKS=ON", "-DPGSTATSIM_TESTS=OFF")
            output_of("cmake", "-S", source, "-B", folder / "cpp", *options)
            output_of("cmake", "--build", folder / "cpp", "--parallel", str(os.cpu_count()))
            stamp.write_text(str(install_s))
        self.install_s = float(stamp.read_text())

    def run(self, *arguments):
        return timed(self.folder / "venv/bin/pgstatsim", *arguments)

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
