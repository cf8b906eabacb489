"""Count a partition's documents and clusters from its names."""

from collections import Counter

from more_itertools import chunked

from stream.store.reader import Store


def count_totals(store: Store, partition: int) -> Counter[str]:
    sums = Counter(documents=0, clusters=0)
    listed = store.client.zscan_iter(store.keys.of_partition(partition, "names"))
    for piece in chunked({name.decode() for name, _ in listed}, 1000):
        for listing in store.directory.listings(piece):
            sums.update(documents=listing.documents, clusters=listing.clusters)
    return sums
