"""All that knows how earlier releases stored their state."""
