"""Make notebooks/shop anew: a capture of a real PostgreSQL under an invented shop's queries."""

import random
import shutil
import sys
from pathlib import Path

import pgstatsim

ROOT = Path(__file__).resolve().parent.parent
STATEMENTS = 200_000
TABLES = ("orders", "customers", "products", "carts", "payments", "reviews")
COLUMNS = [f"c{index}" for index in range(8)]


def statements(generator: random.Random) -> list[str]:
    recurring = [
        f"SELECT {first}, {second} FROM {table} WHERE id = {{}};"
        for table in TABLES
        for first in COLUMNS
        for second in COLUMNS
    ]
    generator.shuffle(recurring)
    weights = [1 / rank for rank in range(1, len(recurring) + 1)]
    sent = []
    for number in range(STATEMENTS):
        draw = generator.random()
        if draw < 0.04:
            sent.append(f"BEGIN; SAVEPOINT s{number}; RELEASE s{number}; COMMIT;")
        elif draw < 0.1:
            ids = ", ".join(map(str, range(generator.randint(2, 30))))
            table, column = generator.choice(TABLES), generator.choice(COLUMNS)
            sent.append(f"SELECT {column} FROM {table} WHERE id IN ({ids});")
        else:
            sent.append(generator.choices(recurring, weights)[0].format(number % 1000))
    return sent


def main() -> None:
    sys.path.append(str(ROOT / "tests" / "python"))
    from real_postgres import throwaway_server

    output = ROOT / "notebooks" / "shop"
    shutil.rmtree(output, ignore_errors=True)
    script = "\n".join(statements(random.Random(1)))
    with throwaway_server({"pg_stat_statements.max": "1000"}) as server:
        columns = ", ".join(f"id AS {column}" for column in COLUMNS)
        for table in TABLES:
            server.sql(
                f"CREATE TABLE {table} AS SELECT id, {columns} FROM generate_series(0, 999) id;"
                f"ALTER TABLE {table} ADD PRIMARY KEY (id);"
            )
        server.sql(f"ANALYZE; SELECT pg_stat_statements_reset();\n{script}")
        address = f"host={server.data_dir.parent} port=5432 user=postgres dbname=postgres"
        print(pgstatsim.capture(address, output=output, texts=True, sample_s=0))


if __name__ == "__main__":
    main()
