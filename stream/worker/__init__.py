"""The worker: one loop that reads documents and assigns them, and the Faust agent that runs it."""
