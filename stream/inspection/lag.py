"""How far each stage is behind."""

from dataclasses import dataclass

from stream.inspection.views import View


@dataclass(frozen=True)
class Lag(View):
    """Messages that wait at each stage."""

    read: int
    """In the documents topic."""
    assign: int
    """In the work topic."""
    publish: int
    """In the outboxes, stored but not yet known to be on Kafka."""
