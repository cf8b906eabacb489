"""Make the state again from the documents topic: all of it on disk first, then in Redis."""
