# A nightly backup to a volume, with one file for each day of the week.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: namedis-backups
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: namedis-backup
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: backup
              image: namedis
              command: [sh, -c, "exec namedis backup /backups/`date +%a`.backup"]
              envFrom:
                - configMapRef: {name: namedis}
                - secretRef: {name: namedis-passwords, optional: true}
              resources:
                requests: {cpu: 250m, memory: 512Mi}
                limits: {cpu: "1", memory: 4Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: tls, mountPath: /etc/namedis/tls, readOnly: true}
          volumes:
            - name: backups
              persistentVolumeClaim: {claimName: namedis-backups}
            - name: tls
              secret: {secretName: namedis-tls, optional: true}
