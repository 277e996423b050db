#!/bin/sh
# A fleet, a decision, an arm, a plan and a torque log, with curl and jq.
# It calls $MOTIOND_URL, with $MOTIOND_TOKEN if that is set.
set -eu
cd "$(dirname "$0")"

# METHOD PATH [OPTION...]
call() {
    method=$1 path=$2
    shift 2
    curl -sS --fail-with-body ${MOTIOND_TOKEN:+--oauth2-bearer "$MOTIOND_TOKEN"} \
        -X "$method" "${MOTIOND_URL:-http://localhost:8470}$path" "$@"
    echo
}

echo 'A fleet, and a decision for one of its robots:'
call PUT /v1/fleets/first -d '{"robot": {"radius": 0.3, "max_speed": 1.5, "max_accel": 1.5}}'
call POST /v1/fleets/first/decisions -d @decision.json

echo 'An arm. Its first plan is a slow probe:'
jq -Rs '{urdf: .}' arm.urdf | call PUT /v1/arms/first -d @-
plan=$(call POST /v1/plans -d '{"arm": "first", "period": 0.004, "torque": true,
    "path": {"waypoints": [[0, 0, 0, 0, 0, 0], [1, 0.5, 0.8, 0.6, 0.7, 1]]}}')
id=$(echo "$plan" | jq -r .id)
echo "$plan" | jq -c '{id, revision, duration, probe}'

echo 'Its torque log, for which the prediction stands in here:'
job=$(echo "$plan" | jq '{revision, unit: "Nm", time: .trajectory.time, torque: .trajectory.torque}' |
    call POST "/v1/plans/$id/feedback" -d @- | jq .id)
while call GET "/v1/jobs/$job" | jq -e '.state == "queued" or .state == "running"' >/dev/null; do
    sleep 0.1
done
call GET "/v1/jobs/$job" | jq -c '{state, cause}'

echo 'The plan now:'
call GET "/v1/plans/$id?samples=false" | jq -c '{id, revision, duration, probe}'
