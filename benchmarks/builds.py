"""A commit of this project, installed as a user would, with its C++ benchmarks."""

import hashlib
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


def checkout_files():
    listed = output_of(
        "git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    )
    return sorted(name for name in listed.split("\0") if (ROOT / name).is_file())


def checkout_digest():
    """The manual is left out, since the figures of a run are copied into it."""
    digest = hashlib.sha256()
    for name in checkout_files():
        if not name.endswith(".md"):
            digest.update(name.encode() + hashlib.sha256((ROOT / name).read_bytes()).digest())
    return digest.hexdigest()


class Build:
    def __init__(self, folder, commit):
        """Without a commit, it takes the files of the checkout as they are.

        A build that `folder` holds is reused only if it is whole and has the same sources.
        """
        self.folder = folder
        stamp = folder / "built.json"
        sources = commit or checkout_digest()
        built = json.loads(stamp.read_text()) if stamp.exists() else {}
        if built.get("sources") != sources:
            stamp.unlink(missing_ok=True)
            built = {"sources": sources, "install_s": self._build_afresh(commit)}
            stamp.write_text(json.dumps(built))
        self.install_s = built["install_s"]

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

    def _build_afresh(self, commit):
        """Returns the seconds that pip took."""
        source, cpp = self.folder / "source", self.folder / "cpp"
        for stale in (source, cpp):
            shutil.rmtree(stale, ignore_errors=True)
        self._copy_source(commit, source)
        install_s = self.install()
        options = ("-DPGSTATSIM_BENCHMARKS=ON", "-DPGSTATSIM_TESTS=OFF")
        output_of("cmake", "-S", source, "-B", cpp, *options)
        output_of("cmake", "--build", cpp, "--parallel", os.cpu_count())
        return install_s

    def _copy_source(self, commit, source):
        source.mkdir(parents=True)
        if commit:
            archive = self.folder / "source.tar"
            output_of("git", "-C", ROOT, "archive", "--output", archive, commit)
            shutil.unpack_archive(archive, source)
            return
        for name in checkout_files():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
