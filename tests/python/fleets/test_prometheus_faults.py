"""A Prometheus that is down, slow, refuses us or has gaps, played by a server of our own."""

import base64
import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

import pgstatsim

QUERIES = "[parameters]\nrate = ['commits', 'calls']\nobserved_deallocs_per_s = 'deallocs'\n"
SECRET = "hunter2"


def matrix(asked, value_of, servers=("db1",)):
    """`value_of` takes the query and the hours before now, and gives None for a gap."""
    times_s = range(int(asked["start"]), int(asked["end"]) + 1, int(asked["step"]))
    points = [(t, value_of(asked["query"], round((time.time() - t) / 3600))) for t in times_s]
    values = [[t, str(value)] for t, value in points if value is not None]
    result = [
        {"metric": {"instance": name, "machine": "c7i.8xlarge"}, "values": values}
        for name in servers
    ]
    return 200, {"status": "success", "data": {"resultType": "matrix", "result": result}}


def flood_five_hours_ago(query, hours_ago):
    return {"commits": 500, "calls": 40_000, "deallocs": 50 * (hours_ago == 5)}[query]


@pytest.fixture
def serve(tmp_path):
    """Returns the keywords of fleet. `answer` takes the request's parameters and its headers."""
    servers = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked = dict(parse_qsl(urlsplit(self.path).query))
                status, content = answer(asked, self.headers)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(
                    (content if isinstance(content, str) else json.dumps(content)).encode()
                )

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        (tmp_path / "queries.toml").write_text(QUERIES)
        return {
            "prometheus": f"http://me:{SECRET}@127.0.0.1:{server.server_port}/prom",
            "queries": tmp_path / "queries.toml",
            "days": 0.5,
        }

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def test_credentials_are_sent_and_never_shown(serve, monkeypatch):
    seen = set()

    def answer(asked, headers):
        seen.add(headers["Authorization"])
        status, content = matrix(asked, flood_five_hours_ago)
        return status, {**content, "warnings": [f"store {SECRET} is slow"]}

    keywords = serve(answer)
    fleet = pgstatsim.fleet(**keywords)
    (server,) = fleet.servers
    assert (server.diagnosis, len(server.history)) == ("eviction", 12)
    assert server.scenario == {
        "machine": "c7i.8xlarge",
        "rate": 40_000,
        "observed_deallocs_per_s": 50,
    }
    assert "is slow" in fleet.warnings[0]
    assert SECRET not in json.dumps(fleet.to_dict())
    monkeypatch.setenv("PGSTATSIM_PROMETHEUS_TOKEN", "abc")
    pgstatsim.fleet(
        **{**keywords, "prometheus": keywords["prometheus"].replace(f"me:{SECRET}@", "")}
    )
    assert seen == {f"Basic {base64.b64encode(f'me:{SECRET}'.encode()).decode()}", "Bearer abc"}


def test_gaps_are_left_out_and_named(serve):
    def with_gaps(query, hours_ago):
        odd = {1: None, 2: "NaN", 3: "+Inf", 4: -7} if query == "deallocs" else {}
        return odd.get(hours_ago, flood_five_hours_ago(query, hours_ago))

    (server,) = pgstatsim.fleet(**serve(lambda asked, _: matrix(asked, with_gaps))).servers
    assert (server.diagnosis, len(server.history)) == ("eviction", 8)
    assert "lacks 4 of its hours" in server.warnings[0]


@pytest.mark.parametrize(
    "lacks", [{("commits", 5), ("calls", 5)}, {("deallocs", 5)}, {("deallocs", 0), ("deallocs", 5)}]
)
def test_an_hour_with_half_its_figures_forbids_an_all_clear(serve, lacks):
    def value_of(*point):
        return None if point in lacks else flood_five_hours_ago(*point)

    (server,) = pgstatsim.fleet(**serve(lambda asked, _: matrix(asked, value_of))).servers
    assert server.diagnosis == "unknown"


def test_too_many_points_are_asked_for_in_parts(serve):
    def answer(asked, _):
        if int(asked["end"]) - int(asked["start"]) > 2 * 3600:
            return 422, {"status": "error", "error": "query processing would load too many samples"}
        return matrix(asked, flood_five_hours_ago)

    (server,) = pgstatsim.fleet(**serve(answer)).servers
    assert (server.diagnosis, len(server.history)) == ("eviction", 12)


def test_two_series_for_one_server_are_its_error(serve):
    keywords = serve(lambda asked, _: matrix(asked, flood_five_hours_ago, ("a", "b", "b")))
    assert [bool(server.error) for server in pgstatsim.fleet(**keywords).servers] == [False, True]


def slowly(*_):
    time.sleep(1)
    return 200, ""


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda *_: (401, f"wrong password {SECRET}"), "access is denied (HTTP 401)"),
        (lambda *_: (302, ""), "redirects"),
        (lambda *_: (502, "<html>Bad Gateway</html>"), "(HTTP 502) is not that of Prometheus"),
        (lambda *_: (200, '{"status": "success", "data": {"res'), "is not that of Prometheus"),
        (
            lambda *_: (400, {"status": "error", "error": f"parse error\n{SECRET}"}),
            "asked for rate",
        ),
        (lambda *_: (422, {"status": "error", "error": "too many samples"}), "too many samples"),
        (slowly, "has not answered in 0.3 s"),
        (lambda asked, _: matrix(asked, flood_five_hours_ago, ()), "no query has found a server"),
        (lambda asked, _: matrix(asked, lambda *_: "x"), "more than numbers"),
        (
            lambda asked, _: matrix(asked, lambda *_: None, map(str, range(10_001))),
            "10,000 servers",
        ),
    ],
    ids=range(10),
)
def test_faults_get_one_line(cli, serve, answer, cause):
    flags = [word for name, value in serve(answer).items() for word in (f"--{name}", value)]
    refusal = cli("fleet", *flags, "--timeout-s", 0.3 if answer is slowly else 30).refusal
    assert cause in refusal
    assert SECRET not in refusal


def test_so_does_one_that_is_down_and_a_misplaced_address(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"me:{SECRET}@127.0.0.1:{unheard.getsockname()[1]}"
        for arguments, cause in (
            (("--prometheus", f"http://{place}"), "the connection failed"),
            (("--prometheus", place), "must be an address"),
            ((f"http://{place}",), "give it as --prometheus"),
            (("a.csv", f"http://{place}"), "unrecognized"),
        ):
            refusal = cli("fleet", *arguments).refusal
            assert cause in refusal
            assert SECRET not in refusal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[parameters]\nrat = 'x'\n", "did you mean rate?"),
        ("[parameters]\nmachine = 'x'\n", "is not a number"),
        ("server_label = 'a b'\n", "name of a label"),
        ("alert = 'up'\n", "$server"),
        ("format_version = 2\n", "upgrade"),
    ],
)
def test_a_bad_file_of_queries(cli, tmp_path, text, cause):
    (tmp_path / "queries.toml").write_text(text)
    refusal = cli("fleet", "a.csv", "--queries", tmp_path / "queries.toml").refusal
    assert "queries.toml" in refusal
    assert cause in refusal
