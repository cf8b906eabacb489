apiVersion: apps/v1
kind: Deployment
metadata:
  name: namedis-worker
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: namedis
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      # Else the console's Service would set NAMEDIS_CONSOLE_PORT to a tcp:// address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: namedis
          args: [worker]
          envFrom:
            - configMapRef: {name: namedis}
            - secretRef: {name: namedis-passwords, optional: true}
          ports:
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 10
          resources:
            requests: {cpu: "1", memory: 640Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: tls, mountPath: /etc/namedis/tls, readOnly: true}
      volumes:
        - name: scratch
          emptyDir: {sizeLimit: 64Mi}
        - name: tls
          secret: {secretName: namedis-tls, optional: true}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: namedis-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: namedis
      app.kubernetes.io/component: worker
