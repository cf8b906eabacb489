"""Faust's Kafka transport, changed where its defaults would lose messages or memory."""
