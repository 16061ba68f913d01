"""PostgreSQL's names for what a scenario has as parameters."""

MODULE = "pg_stat_statements"
LIBRARIES = "shared_preload_libraries"
#: The parameters of `predict` that are settings of a server, with the same values.
SETTING_OF_PARAMETER = {
    **{name: f"{MODULE}.{name}" for name in ("max", "track", "track_planning", "track_utility")},
    "compute_query_id": "compute_query_id",
}


def shown_setting(name: str, value: str) -> str:
    """A connection string or a command may hold a password."""
    return "(not shown)" if name.endswith(("conninfo", "_command")) else value
