"""From a document's bytes to a `Page`. Nothing here knows a name."""
