"""What the README and the accuracy page must say, given the answer of `validate`.

Run this file to print it, after a change of the model.
"""

import re
from statistics import median

import pgstatsim

LOSSES = {
    "pgbench on 2 vCPUs": ("lab_throughput", "loss_pct"),
    "The same with three protocols": ("lab_protocols", "loss_pct"),
    "The same with the texts inline and in a file": ("lab_text_storage", "loss_pct"),
    "Statements as applications send them": ("skylake_applications", "loss_pct"),
    "`track_planning` on a Core 2 Duo": ("track-planning-benchmark", "loss_pct"),
    "pgbench on an AMD Jaguar": ("jaguar_2023", "loss_pct"),
    "Other monitoring on an Ice Lake, after `calibrate`": ("monitoring_icelake", "loss_pct"),
    "Other monitoring on a Skylake": ("monitoring_skylake", "loss_pct"),
    "Clients with statements of their own": ("slow_commits_2021", "loss_pct"),
    "The text file under the design `pg20`": ("c7i_redesign", "loss_pct"),
    "The text file and max, in 2014": ("external-texts-benchmark", "loss_pct"),
    "Logical WAL": ("logical-wal-benchmark", "loss_pct"),
    "Network counters": ("network-stats-benchmark", "loss_pct"),
    "Stored plans": ("stored-plans-benchmark", "loss_pct"),
}
THROUGHPUTS = {
    "c7i with 2 to 96 vCPUs": ("c7i_throughput", "tps"),
    "c7i with 192 vCPUs": ("c7i_throughput", "tps", "192 vCPUs"),
    "AMD Genoa with 180 vCPUs": ("gcp_throughput", "tps"),
    "c7i, against a server without the module": ("c7i_with_and_without", "tps"),
    "pg_stat_kcache before 2.2.3, on many cores": ("monitoring_kcache_2024", "tps"),
}
OTHERS = {
    "Deallocs on 2 vCPUs": ("lab_evictions", "deallocs"),
    "Deallocs for each transaction, on c7i": ("c7i_throughput", "deallocs_per_1000_transactions"),
    "Deallocs, if clients have statements of their own": (
        *("slow_commits_2021", "deallocs_per_commit"),
    ),
    "Compactions": ("lab_text_file", "compactions"),
    "Peak size of the text file": ("lab_text_file", "text_file_peak_mb"),
    "Pause of an eviction": ("lab_text_file", "eviction_pause_ms"),
    "Pause of a compaction": ("lab_text_file", "compaction_pause_ms"),
    "Time of a scrape": ("lab_readers", "scrape_ms"),
    "Time for which a scrape stalls misses": ("lab_readers", "scrape_stall_ms"),
    "Time of a scrape by pg_exporter": ("exporter_scrapes", "scrape_ms"),
    "Temporary file of that scrape": ("exporter_scrapes", "scrape_temp_mb"),
    "Share of LWLock waits on c7i": ("c7i_waits", "wait_lwlock_pct"),
    "Share of SpinDelay waits on c7i": ("c7i_waits", "wait_spin_delay_pct"),
    "Share of SpinDelay waits on 192 vCPUs": (
        *("c7i_spin_delay", "spin_delay_pct_of_clients", "192 vCPUs"),
    ),
    "Share of LWLock waits in other c7i runs": ("c7i_with_and_without", "wait_lwlock_pct"),
    "Share of SpinDelay waits in those runs": ("c7i_with_and_without", "wait_spin_delay_pct"),
    "TPS from an export alone, without an anchor": ("skylake_own_work", "unanchored_baseline_tps"),
    "TPS of the design `pg20` under churn": ("c7i_redesign", "tps_texts_in_memory"),
    "Bytes of the log": ("monitoring_icelake", "log_bytes"),
    "Size of the statistics collector's file": ("lab_statsfile", "statsfile_bytes"),
    "Extra WAL of `wal_level = logical`": ("lab_wal", "wal_extra_pct"),
    "The same for the patch of 2013": ("logical-wal-benchmark", "wal_extra_pct"),
}
_UNITS = {"deallocs": " passes", "compactions": ""}

_NO_RESULT = "90% interval"
_FIGURE = re.compile(
    r"[^.|]{0,30}\d(?:%| points?\b| times\b| passes\b)|\d+ of (?:the )?\d+|\| \d[^|]*"
)


class Figures:
    def __init__(self, validation):
        self._cases = validation.cases
        self.scores = {
            tuple(filter(None, (one.source, one.quantity, one.part))): one
            for one in validation.scores
        }

    def cases(self, source, quantity, *words, is_scored=True):
        found = [
            case
            for case in self._cases
            if (case.source, case.quantity, case.is_scored) == (source, quantity, is_scored)
            if all(word in f"{case.label} " for word in words)
        ]
        assert found, (source, quantity, words)
        return found

    def case(self, *key, **options):
        (case,) = self.cases(*key, **options)
        return case

    def held(self):
        tested = [c for c in self._cases if c.is_scored and c.role != "fitted"]
        flags = [case.is_in_interval for case in tested if case.is_in_interval is not None]
        return f"{sum(flags)} of the {len(flags)}"

    def ceiling(self):
        rows = self.cases("c7i_throughput", "tps", "24xlarge cold_100m")
        errors = [-case.error for case in rows if int(case.label.rpartition("=")[2]) >= 32]
        return f"{min(errors):.0f} to {max(errors):.0f}% too low"

    def own_statements(self):
        error = self.case("slow_commits_2021", "deallocs_per_commit", "model=sim").error
        return f"{error:.0f}% too many"


def table_rows(figures):
    for rows, rivals in (
        (LOSSES, ("no_overhead", "constant")),
        (THROUGHPUTS, ("no_overhead", "constant", "scalability_law")),
        (OTHERS, None),
    ):
        yield [_row(title, figures.scores[key], rivals) for title, key in rows.items()]


def _row(title, score, rivals):
    unit = (
        "%" if score.error_is_relative else "" if rivals else _UNITS.get(score.quantity, " points")
    )
    errors = (score.mean_error, score.max_error, *map(score.rival_mean_errors.get, rivals or ()))
    cells = [title, f"`{score.source}`", score.role, score.cases]
    cells += ("" if error is None else f"{error:.1f}{unit}" for error in errors)
    if rivals:
        cells += [f"{score.in_interval_pct:.0f}%", f"{score.median_interval_points:.1f}"]
    return f"| {' | '.join(map(str, cells))} |".replace("|  |", "| |").replace("|  |", "| |")


def of_the_readme(figures):
    lab = figures.scores["lab_throughput", "loss_pct"]
    applications = figures.scores["skylake_applications", "loss_pct"]
    one = figures.scores["c7i_throughput", "tps"]
    two = figures.scores["c7i_throughput", "tps", "192 vCPUs"]
    deallocs = [
        *figures.cases("lab_evictions", "deallocs"),
        *figures.cases("c7i_throughput", "deallocs_per_1000_transactions"),
    ]
    worst_pct = max(100 * abs(c.predicted / c.measured - 1) for c in deallocs if c.measured)
    constant = [score.rival_mean_errors["constant"] for score in (lab, applications)]
    usl = "scalability_law"
    return [
        f"off by {lab.mean_error:.1f} points on average under pgbench",
        f"by {applications.mean_error:.1f} points for statements as applications send them",
        f"is off by {constant[0]:.1f} and {constant[1]:.1f} points",
        f"off by {one.mean_error:.1f}% on up to 96 vCPUs, and by {two.mean_error:.1f}% on 192",
        f"is off by {one.rival_mean_errors[usl]:.1f}% and {two.rival_mean_errors[usl]:.1f}%",
        f"Single runs are off by up to {max(one.max_error, two.max_error):.0f}%",
        f"within {worst_pct:.1f}% when all clients share their queries",
        f"there are {figures.own_statements()}",
        f"comes out {figures.ceiling()}",
        f"holds {figures.held()} measurements",
    ]


def of_the_accuracy_page(figures):
    rows = [row for table in table_rows(figures) for row in table]
    return [*rows, f"holds {figures.held()} measurements", *_targets(figures), *_faults(figures)]


def _targets(figures):
    """Each target is that of an expected failure in test_validation.py."""
    c7i = figures.cases("c7i_throughput", "tps")
    many_cores = [*c7i, *figures.cases("gcp_throughput", "tps")]
    collapses = [c for c in c7i if "select_only" in c.label and c.measured_loss_pct > 20]
    lists = figures.cases("skylake_own_work", "unanchored_baseline_tps", is_scored=False)
    inline, small, large = figures.cases("external-texts-benchmark", "loss_pct")

    def mean(*key, digits=1):
        return f"{figures.scores[key].mean_error:.{digits}f}"

    def width(cases):
        return median(c.predicted_loss_pct_high - c.predicted_loss_pct_low for c in cases)

    pool = figures.case("c7i_redesign", "loss_pct", "24xlarge cold_1500")
    return [
        f"| 5% | {mean('c7i_throughput', 'tps')}% |",
        f"| 2 points | {mean('lab_throughput', 'loss_pct', digits=2)} points |",
        f"| 1 point | {mean('track-planning-benchmark', 'loss_pct', digits=2)} points |",
        f"| 25% | {mean('monitoring_kcache_2024', 'tps')}% |",
        f"| Within 10% | {figures.ceiling()} |",
        f"| Under 15 points | {width(many_cores):.1f} points |",
        f"over 20% of the throughput | Under 20 points | {width(collapses):.0f} points |",
        f"| Within 15 points | {-pool.error:.0f} points too low |",
        "| Within 1.5 times | {:.1f} and {:.1f} times too high |".format(
            *(case.predicted / case.measured for case in lists)
        ),
        f"| Within 15% | {figures.own_statements()} |",
        f"| No faster | {small.predicted - large.predicted:.2f} points faster |",
        f"| Within 8 points | {-inline.error:.0f} and {-large.error:.0f} points too low |",
    ]


def _faults(figures):
    def tps(*words):
        return f"{figures.case('c7i_throughput', 'tps', *words).error:.0f}%"

    def loss(source, *words):
        case = figures.case(source, "loss_pct", *words)
        return f"{case.predicted:.0f}% for a measured {case.measured:.0f}%"

    beyond = figures.cases("c7i_throughput", "tps", "48xlarge select_only")
    inline, small, large = figures.cases("external-texts-benchmark", "loss_pct")
    with_file_pct = 100 * (1 - (100 - large.measured) / (100 - small.measured))
    untracked = figures.case("track-planning-benchmark", "loss_pct", "head", "prepared", "=none")
    return [
        f"{tps('48xlarge cold_100m clients=256')} too high with 256 clients on 192 vCPUs",
        f"{tps('.4xlarge cold_100m clients=512')} too high with 512 clients on 16",
        f"{tps('24xlarge select_only clients=256')} too high at 256 clients",
        f"{tps('24xlarge select_only clients=512')} too high at 512",
        f"off by up to {max(abs(case.error) for case in beyond):.0f}% either way",
        f"up to {figures.scores['lab_throughput', 'loss_pct'].max_error:.0f} points too high",
        loss("c7i_redesign", "24xlarge cold_1500"),
        loss("skylake_applications", "in_list_200_churn", "=18"),
        loss("slow_commits_2021", "model=sim"),
        loss("external-texts-benchmark", "peter 1"),
        loss("network-stats-benchmark"),
        f"cost {inline.measured:.0f}% with the texts inline and {with_file_pct:.0f}% with the file",
        f"lost {untracked.measured:.0f}% under `track = none`",
    ]


def check(page, phrases):
    """Return the phrases that the page lacks, and the figures in it that no phrase accounts for."""
    text = " ".join(re.sub(r"(?s)```.*?```", "", page).split())
    lacking = [phrase for phrase in phrases if phrase not in text]
    for phrase in (*sorted(phrases, key=len, reverse=True), _NO_RESULT):
        text = text.replace(phrase, "")
    return lacking, _FIGURE.findall(text)


if __name__ == "__main__":
    today = Figures(pgstatsim.validate())
    print("README.md", *of_the_readme(today), "", "accuracy.md", sep="\n")
    print(*of_the_accuracy_page(today), sep="\n")
