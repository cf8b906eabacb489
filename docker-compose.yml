# The whole service on one host. See docs/operations.md.
#
#   echo "NAMEDIS_CONSOLE_TOKEN=$(openssl rand -hex 16)" > .env
#   docker compose up --build --wait
#
# The ports are on loopback and are namedis's defaults, so commands on the host need no settings.
name: namedis

x-namedis: &namedis
  build:
    context: .
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s
  environment: &environment
    NAMEDIS_KAFKA: kafka:19092
    NAMEDIS_REDIS: redis://redis:6379/0
    NAMEDIS_PREFIX: ${NAMEDIS_PREFIX:-namedis}
    NAMEDIS_METRICS_HOST: 0.0.0.0
    NAMEDIS_METRICS_PORT: "9464"
  healthcheck: &healthcheck
    test: [CMD, python, -c, "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:9464/readyz')"]
    interval: 10s
    timeout: 10s
    retries: 3
    start_period: 2m

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_MESSAGE_MAX_BYTES: "16777216"
      # A crawler that starts first must not create a topic with one partition.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 30s
      retries: 4
      start_period: 1m

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: >-
      redis-server --appendonly yes --appendfsync always --save ""
      --maxmemory ${NAMEDIS_REDIS_MAXMEMORY:-2gb} --maxmemory-policy noeviction
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      # redis-cli succeeds on an error reply too, such as the one given while the data load.
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 5s
      retries: 3
      start_period: 5m

  worker:
    <<: *namedis
    command: [worker]
    deploy:
      replicas: 2
    depends_on:
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}

  # These two read the deployment that the first worker creates.
  refit:
    <<: *namedis
    command: [refit]
    depends_on:
      worker: {condition: service_healthy}

  console:
    <<: *namedis
    command: [console, --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *environment
      NAMEDIS_CONSOLE_TOKEN: ${NAMEDIS_CONSOLE_TOKEN:?set it to 16 or more random characters}
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
    depends_on:
      worker: {condition: service_healthy}

volumes:
  kafka:
  redis:
