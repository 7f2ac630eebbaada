#!/usr/bin/env bash
# Builds, launches or schedules the Flex Template. See docs/cluster.md.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
usage() {
  echo "usage: $0 build | launch SOURCE OUT | schedule SOURCE OUT [CRON]" >&2
  exit 2
}
[[ ${1:-} == build || $# -ge 3 ]] || usage
: "${PROJECT:?}" "${REGION:?}" "${IMAGE:?where to push the image}" "${WORK:?a gs:// folder for the template}"
template=${WORK%/}/kohinga.json
temporary=${WORK%/}/temp
# Dataflow refuses a job while another of its name is running, which keeps two builds off one corpus.
job=${JOB_NAME:-kohinga-$(printf %s "${3:-}" | sed 's|/*$||' | cksum | cut -d ' ' -f 1)}

case $1 in
build)
  docker build --platform linux/amd64 --file "$here/../Dockerfile" --target dataflow --tag "$IMAGE" \
    --build-arg "MONGO_URI_RESOURCE=${MONGO_URI_RESOURCE:-}" "$here/../.."
  docker push "$IMAGE"
  gcloud dataflow flex-template build "$template" --project "$PROJECT" --image "$IMAGE" \
    --sdk-language PYTHON --metadata-file "$here/metadata.json"
  ;;
launch)
  # The ^|^ has gcloud split at | since a path may hold a comma.
  gcloud dataflow flex-template run "$job" --project "$PROJECT" --region "$REGION" \
    --template-file-gcs-location "$template" --temp-location "$temporary" --staging-location "$temporary" \
    --service-account-email "${SERVICE_ACCOUNT:?}" --worker-machine-type "${MACHINE_TYPE:-e2-standard-4}" \
    --max-workers "${MAX_WORKERS:-8}" \
    --parameters "^|^source=$2|out=$3|sdk_container_image=$IMAGE|sdk_location=container"
  ;;
schedule)
  request=$(
    python3 - "$job" "$template" "$2" "$3" "$IMAGE" "$temporary" "${SERVICE_ACCOUNT:?}" \
      "${MACHINE_TYPE:-e2-standard-4}" "${MAX_WORKERS:-8}" <<'PYTHON'
import json, sys
job, template, source, out, image, temporary, account, machine, workers = sys.argv[1:]
print(json.dumps({"launchParameter": {
    "jobName": job,
    "containerSpecGcsPath": template,
    "parameters": {"source": source, "out": out, "sdk_container_image": image, "sdk_location": "container"},
    "environment": {"tempLocation": temporary, "stagingLocation": temporary, "serviceAccountEmail": account,
                    "machineType": machine, "maxWorkers": int(workers)},
}}))
PYTHON
  )
  gcloud scheduler jobs create http "$job" --project "$PROJECT" --location "$REGION" \
    --schedule "${4:-30 3 * * *}" --time-zone "${TIME_ZONE:-Pacific/Auckland}" \
    --uri "https://dataflow.googleapis.com/v1b3/projects/$PROJECT/locations/$REGION/flexTemplates:launch" \
    --http-method POST --headers Content-Type=application/json --message-body "$request" \
    --oauth-service-account-email "$SERVICE_ACCOUNT"
  ;;
*) usage ;;
esac
