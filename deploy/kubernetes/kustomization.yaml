# namedis beside a Kafka and a Redis that you run. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, refit.yaml, console.yaml, backup.yaml]
images:
  - name: namedis
    newName: registry.example.org/namedis
    newTag: 1.0.0
configMapGenerator:
  - name: namedis
    literals:
      - NAMEDIS_KAFKA=kafka:9092
      - NAMEDIS_REDIS=redis://redis:6379/0
      - NAMEDIS_PREFIX=namedis
      - NAMEDIS_LOG_FORMAT=json
      - NAMEDIS_METRICS_HOST=0.0.0.0
      - NAMEDIS_METRICS_PORT=9464
