"""What a worker's agents and partitions have in common."""

import asyncio
from dataclasses import dataclass, field

from namedis.background.model import Model
from namedis.methods.interface import Method
from stream.servers.topics import Topic
from stream.store.loading import Loader
from stream.store.reader import Store
from stream.worker.cache import Cache
from stream.worker.outages import Outages
from stream.worker.slices import Slices
from stream.worker.transport.app import App


@dataclass(slots=True)
class Shared:
    """One for each worker."""

    app: App
    store: Store
    feature_loader: Loader
    """Reads features for steps. They run on the event loop, so it gives up soon."""
    topics: dict[str, Topic]
    outages: Outages
    cache: Cache
    method: Method
    model: Model
    slices: Slices = field(default_factory=Slices)
    slow_lanes: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
    """Bounds the memory of loads and proposals. With two, no one name can stop the others."""
