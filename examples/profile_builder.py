"""Keep one row for each person in SQLite, in step with namedis through merges and splits.

    python examples/profile_builder.py people.db
    sqlite3 people.db 'SELECT names, label, size FROM people'
    sqlite3 people.db 'SELECT attribute, value, source FROM facts'

Updates speak of clusters, each of one name. The clusters of one person share a `person`, so the
view `people` groups by it.

Each change is stored in one transaction with the place to resume from, so the program can be
killed at any moment and started again.
"""

import argparse
import json
import sqlite3
import sys
from contextlib import closing, suppress
from typing import Any

from stream.client import Change, Failure, Follower, MissedUpdates

TABLES = """
CREATE TABLE IF NOT EXISTS clusters (id TEXT PRIMARY KEY, name TEXT, person, label, terms, size);
CREATE TABLE IF NOT EXISTS documents (name TEXT, id TEXT, cluster TEXT, PRIMARY KEY (name, id));
CREATE TABLE IF NOT EXISTS facts (cluster TEXT, name TEXT, attribute, value, documents, source);
CREATE TABLE IF NOT EXISTS confidence (name TEXT, id TEXT, confidence REAL, PRIMARY KEY (name, id));
CREATE TABLE IF NOT EXISTS merges (id TEXT PRIMARY KEY, name TEXT, became TEXT);
CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, epoch INTEGER, version INTEGER);
CREATE TABLE IF NOT EXISTS offsets (part INTEGER PRIMARY KEY, next INTEGER);
CREATE INDEX IF NOT EXISTS clusters_by_name ON clusters (name);
CREATE INDEX IF NOT EXISTS clusters_by_person ON clusters (person);
CREATE INDEX IF NOT EXISTS merges_by_name ON merges (name);
CREATE INDEX IF NOT EXISTS facts_by_name ON facts (name, cluster);
-- Beside max(), SQLite takes the plain columns from the row that has it: the largest cluster.
CREATE VIEW IF NOT EXISTS people AS
  SELECT person AS id, name, json_group_array(DISTINCT name) AS names, label, terms,
         sum(size) AS size, max(size) AS largest
  FROM clusters GROUP BY person;
"""
BY_NAME = ("clusters", "documents", "facts", "confidence", "merges")


def follow(database: sqlite3.Connection, wait: bool) -> None:
    offsets = dict(database.execute("SELECT part, next FROM offsets"))
    if not offsets:
        # No snapshot has been finished, and a new one says nothing of names forgotten since.
        clear(database)
    versions = {row[0]: row[1:] for row in database.execute("SELECT * FROM versions")}
    with Follower(offsets=offsets or None, versions=versions) as follower:
        for change in follower.changes(wait=wait):
            with database:
                store(database, change)
            report(change)


def store(database: sqlite3.Connection, change: Change) -> None:
    for message in change.messages:
        apply(database, change.name, message)
    place = (change.name, change.epoch, change.version)
    database.execute("REPLACE INTO versions VALUES (?, ?, ?)", place)
    database.executemany("REPLACE INTO offsets VALUES (?, ?)", (change.offsets or {}).items())


def apply(database: sqlite3.Connection, name: str, message: dict[str, Any]) -> None:
    """The contract: a reset, then all removals, then all additions."""
    if message.get("reset"):
        for table in BY_NAME:
            database.execute(f"DELETE FROM {table} WHERE name = ?", [name])
    clusters = message["clusters"]
    removed = [(name, id) for cluster in clusters for id in cluster["removed"]]
    for table in ("documents", "confidence"):
        database.executemany(f"DELETE FROM {table} WHERE name = ? AND id = ?", removed)
    added = [(name, id, cluster["id"]) for cluster in clusters for id in cluster["added"]]
    database.executemany("REPLACE INTO documents VALUES (?, ?, ?)", added)
    for cluster in clusters:
        describe(database, name, cluster)


def describe(database: sqlite3.Connection, name: str, cluster: dict[str, Any]) -> None:
    """The advice: who the person is, and where an id that you have handed out now leads."""
    profile = cluster.get("profile", {})
    facts = [
        (cluster["id"], name, attribute, fact["value"], fact["documents"], fact["source"])
        for attribute, values in profile.get("facts", {}).items()
        for fact in values
    ]
    database.execute("DELETE FROM facts WHERE name = ? AND cluster = ?", [name, cluster["id"]])
    database.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)", facts)
    confidences = [(name, *each) for each in cluster.get("confidence", {}).items()]
    database.executemany("REPLACE INTO confidence VALUES (?, ?, ?)", confidences)
    if cluster["size"]:
        person = cluster.get("person", cluster["id"])
        terms = json.dumps(profile.get("terms", []), ensure_ascii=False)
        row = (cluster["id"], name, person, profile.get("label"), terms, cluster["size"])
        database.execute("REPLACE INTO clusters VALUES (?, ?, ?, ?, ?, ?)", row)
    else:
        database.execute("DELETE FROM clusters WHERE id = ?", [cluster["id"]])
    if cluster["event"] == "merged":
        merge = (cluster["id"], name, cluster["into"])
        database.execute("REPLACE INTO merges VALUES (?, ?, ?)", merge)


def clear(database: sqlite3.Connection) -> None:
    with database:
        for table in (*BY_NAME, "versions", "offsets"):
            database.execute(f"DELETE FROM {table}")


def report(change: Change) -> None:
    clusters = [cluster for message in change.messages for cluster in message["clusters"]]
    events = ", ".join(f"{each['id']} {each['event']} ({each['size']})" for each in clusters)
    print(f"{change.name!r} {change.version}: {events or 'nobody'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Keep SQLite in step with namedis.")
    parser.add_argument("database")
    parser.add_argument("--once", action="store_true", help="stop on catching up")
    arguments = parser.parse_args()
    with closing(sqlite3.connect(arguments.database)) as database:
        database.executescript(TABLES)
        try:
            follow(database, wait=not arguments.once)
        except MissedUpdates as missed:
            print(missed, file=sys.stderr)
            clear(database)
            follow(database, wait=not arguments.once)


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except Failure as failure:
        sys.exit(str(failure))
