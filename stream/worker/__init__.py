"""The read and assign agents, and the worker that runs them."""
