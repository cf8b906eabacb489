"""Join, configure and upgrade a deployment, and check that Kafka and Redis agree."""
