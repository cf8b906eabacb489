from dataclasses import dataclass

from stream.worker.cache import Cache


@dataclass
class Name:
    """Has what the cache asks of a held name and of its state."""

    name: str
    core_bytes: int
    evictable_bytes: int = 0

    @property
    def state(self):
        return self

    live = state

    @property
    def nbytes(self):
        return self.core_bytes + self.evictable_bytes

    def evict_features(self):
        self.evictable_bytes = 0


def use(cache, name):
    with cache.lending([name]) as names:
        pass
    cache.put(0, names.values())
    return names.get(name)


def test_the_least_recently_used_names_go_first():
    cache = Cache(100)
    cache.put(0, [Name("a", 40), Name("b", 40)])
    use(cache, "a")
    cache.put(0, [Name("c", 40)])
    assert (cache.names(), cache.nbytes) == (["a", "c"], 80)


def test_features_take_a_sixteenth_of_the_cache_at_most():
    cache, names = Cache(1600), [Name(name, 10, 40) for name in "abc"]
    cache.put(0, names)
    assert [name.evictable_bytes for name in names] == [0, 40, 40]
    assert (cache.names(), cache.nbytes) == (["a", "b", "c"], 110)


def test_names_in_use_count_against_the_limit():
    cache = Cache(100)
    cache.put(0, [Name("a", 45), Name("b", 30)])
    with cache.lending(["a"]) as lent:
        cache.put(1, [Name("c", 30)])
        assert (cache.names(), cache.nbytes) == (["c"], 75)
        lent["loaded"] = Name("loaded", 30)
        cache.recount(lent)
        assert (cache.names(), cache.nbytes) == ([], 75)
    assert cache.nbytes == 0


def test_a_giant_stays_and_leaves_the_others_a_quarter():
    cache = Cache(100)
    cache.put(0, [Name("giant", 500, 900), *(Name(name, 10) for name in "abcd")])
    assert (cache.names(), cache.nbytes) == (["c", "d"], 520)
    assert use(cache, "giant")


def test_a_partition_is_dropped_alone():
    cache = Cache(100)
    cache.put(0, [Name("a", 10), Name("giant", 500)])
    cache.put(1, [Name("b", 10)])
    cache.drop(0)
    assert (cache.names(), cache.nbytes, use(cache, "giant")) == (["b"], 10, None)
