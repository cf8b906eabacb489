"""Every Prometheus metric. No label takes a name, an id or anything else without bound."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)

READ = Counter("namedis_read", "Messages of the documents topic that were forwarded.")
APPLIED = Counter("namedis_applied", "Work records applied, by kind.", ["kind"])
REPLAYED = Counter("namedis_replayed", "Work records dropped because they had been applied.")
REJECTED = Counter("namedis_rejected", "Messages rejected, by reason.", ["reason"])
PUBLISHED = Counter("namedis_published", "Messages delivered from the outbox.", ["topic"])
CONFLICTS = Counter("namedis_conflicts", "Batches dropped because another worker came first.")
OUTAGES = Counter("namedis_outage_retries", "Attempts that failed in an outage.", ["server"])
LOADS = Counter("namedis_name_loads", "Names that were not in the cache.")
CACHE_BYTES = Gauge("namedis_cache_bytes", "Estimated memory of the names in the cache.")
LAG = Gauge("namedis_lag", "Messages not yet done in this worker's partitions.", ["stage"])
PARTITIONS = Gauge("namedis_partitions", "Partitions that this worker owns.", ["stage"])
ALERTS = Gauge("namedis_alerts", "Alerts in force in the whole deployment.", ["decision", "band"])
MODEL_VERSION = Gauge("namedis_model_version", "Version of the background model in use.")
READY = Gauge("namedis_ready", "1 while the process can make progress.")
REDIS_MEMORY = Gauge("namedis_redis_memory_ratio", "Used share of maxmemory, on the fullest node.")
LATENCY = Histogram(
    "namedis_latency_seconds",
    "From the timestamp of a batch's oldest document to the delivery of its update.",
    buckets=_SECONDS,
)

REFITS = Counter("namedis_refits", "Names refitted, by outcome.", ["outcome"])
REFIT_SECONDS = Histogram("namedis_refit_seconds", "Time to refit one name.", buckets=_SECONDS)
REFIT_DUE = Gauge("namedis_refit_due", "Names that wait for a refit.")
REFIT_CYCLE = Gauge("namedis_refit_cycle_timestamp_seconds", "When the last cycle ended.")
