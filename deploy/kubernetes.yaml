# A service with the daemon as its sidecar, for Kubernetes 1.29 or later. Replace both images; the
# Containerfile beside this makes the daemon's.
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-ringmark
data:
  daemon.conf: |
    [all]
    output = /traces/all
    max-size = 1GiB
    max-age = 7d
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-traces
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: shop
spec:
  # The service's time to stop, and then the daemon's deadline of 10 seconds.
  terminationGracePeriodSeconds: 45
  # The run directory is private, so both containers must be the same user.
  securityContext:
    runAsUser: 10001
    runAsGroup: 10001
    runAsNonRoot: true
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
  initContainers:
    # An init container that is always restarted is a sidecar: it starts before the service, and stops after it.
    - name: ringmark
      image: ringmark:latest
      restartPolicy: Always
      command: [/opt/ringmark/ringmark, daemon, --config, /etc/ringmark/daemon.conf, --metrics, "0.0.0.0:9757"]
      env:
        # The volume itself belongs to root and anyone may write to it, so the run directory lies within it.
        - name: RINGMARK_DIR
          value: /rings/run
      ports:
        - name: metrics
          containerPort: 9757
      # The metrics answer once the recordings are requested, so the service is recorded from its first event.
      startupProbe:
        httpGet:
          path: /metrics
          port: metrics
        periodSeconds: 1
        failureThreshold: 60
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
        limits:
          memory: 256Mi
      volumeMounts:
        - name: rings
          mountPath: /rings
        - name: traces
          mountPath: /traces
        - name: config
          mountPath: /etc/ringmark
          readOnly: true
  containers:
    # The rings count towards this container's memory: 32 MiB for each recording, unless buffer-size says otherwise.
    - name: shop
      image: shop:latest
      env:
        - name: RINGMARK_DIR
          value: /rings/run
        - name: RINGMARK_SERVICE
          value: shop
      volumeMounts:
        - name: rings
          mountPath: /rings
  volumes:
    # It outlives a container's restart. There is room for a dead service's rings beside its successor's.
    - name: rings
      emptyDir:
        medium: Memory
        sizeLimit: 128Mi
    - name: traces
      persistentVolumeClaim:
        claimName: shop-traces
    - name: config
      configMap:
        name: shop-ringmark
