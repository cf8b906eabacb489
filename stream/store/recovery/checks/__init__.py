"""The invariants that `namedis check` verifies. It only reads, and workers may run."""
