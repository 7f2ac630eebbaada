# A Flink session cluster with Beam's job server, and Kohinga's workers beside each task manager. See docs/cluster.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kohinga-flink
data:
  FLINK_PROPERTIES: |
    jobmanager.rpc.address: kohinga-jobmanager
    blob.server.port: 6124
    taskmanager.numberOfTaskSlots: 2
    taskmanager.memory.process.size: 2g
    web.submit.enable: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kohinga-jobmanager
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: kohinga, component: jobmanager}
  template:
    metadata:
      labels: {app: kohinga, component: jobmanager}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: jobmanager
          image: flink:1.20-java17
          args: [jobmanager]
          envFrom:
            - configMapRef: {name: kohinga-flink}
          securityContext: {runAsUser: 9999, runAsNonRoot: true, allowPrivilegeEscalation: false}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
          livenessProbe:
            tcpSocket: {port: 6123}
            initialDelaySeconds: 60
        - name: job-server
          image: apache/beam_flink1.20_job_server:2.79.0
          args: [--flink-master=localhost:8081, --job-host=kohinga-jobmanager]
          securityContext: {allowPrivilegeEscalation: false}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: kohinga-jobmanager
spec:
  # Headless, since the job server listens on the address that this name has.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: kohinga, component: jobmanager}
  ports:
    - {name: rpc, port: 6123}
    - {name: blobs, port: 6124}
    - {name: web, port: 8081}
    - {name: artifacts, port: 8098}
    - {name: jobs, port: 8099}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kohinga-taskmanager
spec:
  replicas: 2
  selector:
    matchLabels: {app: kohinga, component: taskmanager}
  template:
    metadata:
      labels: {app: kohinga, component: taskmanager}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: taskmanager
          image: flink:1.20-java17
          args: [taskmanager]
          envFrom:
            - configMapRef: {name: kohinga-flink}
          securityContext: {runAsUser: 9999, runAsNonRoot: true, allowPrivilegeEscalation: false}
          resources:
            requests: {cpu: 250m, memory: 2Gi}
        - name: workers
          image: kohinga
          envFrom:
            - secretRef: {name: kohinga}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}
          resources:
            requests: {cpu: "2", memory: 4Gi}
---
# Flink and the job server run whatever they are sent, and ask for no login.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kohinga
spec:
  podSelector:
    matchLabels: {app: kohinga}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: kohinga}
