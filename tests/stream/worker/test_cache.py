import time
from dataclasses import dataclass

from stream.worker.cache import Cache


@dataclass
class Name:
    """Has what the cache asks of a held name and of its state."""

    name: str
    core_bytes: int
    evictable_bytes: int = 0
    documents: tuple = (1,)

    @property
    def state(self):
        return self

    live = state

    @property
    def nbytes(self):
        return self.core_bytes + self.evictable_bytes

    def evict_features(self):
        self.evictable_bytes = 0


def filled(limit, *names):
    cache = Cache(limit, time)
    cache.put(0, names)
    cache.make_room()
    return cache


def test_the_least_recently_used_names_go_first():
    cache = filled(100, Name("a", 40), Name("b", 40))
    cache.put(0, [*cache.take(["a"]).values(), Name("c", 40)])
    cache.make_room()
    assert cache.names() == ["a", "c"]


def test_a_name_that_is_only_watched_takes_no_room_from_the_others():
    assert filled(100, Name("a", 40), Name("watched", 40, documents=())).names() == ["a"]


def test_features_take_a_sixteenth_of_the_cache_at_most():
    names = [Name(name, 10, 40) for name in "abc"]
    assert filled(1600, *names).names() == ["a", "b", "c"]
    assert [name.evictable_bytes for name in names] == [0, 40, 40]


def test_names_in_use_count_against_the_limit():
    cache = filled(100, Name("a", 45), Name("b", 30))
    cache.make_room([30])
    assert cache.names() == ["b"]


def test_a_giant_stays_and_leaves_the_others_a_quarter():
    cache = filled(100, Name("giant", 500, 900), *(Name(name, 10) for name in "abcd"))
    assert cache.names() == ["c", "d"]
    assert cache.take(["giant"])["giant"].nbytes == 500


def test_a_partition_is_dropped_alone():
    cache = filled(100, Name("a", 10), Name("giant", 500))
    cache.put(1, [Name("b", 10)])
    cache.drop(0)
    assert (cache.names(), cache.take(["giant"])) == (["b"], {})
