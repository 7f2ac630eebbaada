# A build into an existing corpus redoes only what changed, so this is both the first build and each refresh.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kohinga-refresh
spec:
  schedule: "30 3 * * *"
  timeZone: Pacific/Auckland
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: {app: kohinga, component: launcher}
        spec:
          automountServiceAccountToken: false
          restartPolicy: Never
          containers:
            - name: launcher
              image: kohinga
              command: [kohinga, build, /recipe/recipe.toml, --]
              args:
                - --runner=FlinkRunner
                - --job_endpoint=kohinga-jobmanager:8099
                - --parallelism=4
                - --sdk_worker_parallelism=2
              envFrom:
                - secretRef: {name: kohinga}
              securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}
              resources:
                requests: {cpu: 500m, memory: 1Gi}
              volumeMounts:
                - {name: recipe, mountPath: /recipe, readOnly: true}
          volumes:
            - name: recipe
              configMap: {name: kohinga-recipe}
