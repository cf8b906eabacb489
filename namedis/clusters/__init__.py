"""The deterministic step: a name's state, a model and an input give changes and updates."""
