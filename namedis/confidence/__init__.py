"""How likely it is that a document is about the same person as most others in its cluster."""

from namedis.confidence.estimate import confidence

__all__ = ["confidence"]
