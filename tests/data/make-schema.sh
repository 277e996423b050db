#!/bin/bash
# usage: tests/data/make-schema.sh
# Fills a database through the real daemon, and keeps it in schema-VERSION/ with what the daemon
# said of it. Run it when a schema is final: the folder of a released version never changes.
set -euo pipefail
cd "$(dirname "$0")/../.."
./bootstrap install bench
./bootstrap build >/dev/null
source tests/bench/daemon.sh
token=$(build/motiond token create fixture --role admin --db "$db")
start_daemon --history-days 1

get() {
    send GET "$1" </dev/null
}

# With a job on standard input.
await_job() {
    local id state=queued
    id=$(jq .id)
    while [[ $state = queued || $state = running ]]; do
        sleep 0.1
        state=$(get "/v1/jobs/$id" | jq -r .state)
    done
    [ "$state" = 'done' ]
}

jq -Rs '{urdf: .}' etc/examples/arm.urdf | send PUT /v1/arms/six >/dev/null
send PUT /v1/arms/ur5 <etc/examples/ur5_dh.json >/dev/null
learned=$(send POST /v1/plans <<<'{"arm": "six", "period": 0.1, "path": {"waypoints":
    [[0, 0, 0, 0, 0, 0], [1, 0.5, 0.8, 0, 0.3, 0], [0.5, 0, 1, 0.5, 0, 1]]}}' | jq -r .id)
for _ in 1 2; do
    get "/v1/plans/$learned?period=0.02&torque=true" |
        jq '{revision, unit: "Nm", time: .trajectory.time,
             torque: (.trajectory.torque | map(map(1.1 * . + 0.05 * (. * 1e5 | sin))))}' |
        send POST "/v1/plans/$learned/feedback" | await_job
done
sarsa=$(jq '.solver = "sarsa"' etc/examples/plan.json | send POST /v1/plans | jq -r .id)

send POST /v1/trainings <<<'{"policy": "trained", "preset": "classic", "seed": 1, "decisions": 1000}' |
    await_job
send POST '/v1/policies/uploaded/versions?behaviors=slow,stop&observation=client' \
    <tests/data/onnx/dueling_a2.onnx >/dev/null
jq '{policy: "trained", robot, walls}' etc/examples/scenario.json | send PUT /v1/fleets/floor >/dev/null
for fleet in default floor; do
    for goal in 0 9; do
        send POST "/v1/fleets/$fleet/decisions" >/dev/null \
            <<<"{\"robot\": \"Zoë's\", \"position\": [0, 0], \"goal\": [$goal, 0]}"
    done
done
sleep 1

kept=tests/data/schema-$(sqlite3 -readonly "$db" 'PRAGMA user_version')
mkdir -p "$kept"
rm -f "$kept/motiond.sqlite"
build/motiond backup "$kept/motiond.sqlite" --db "$db"
chmod 644 "$kept/motiond.sqlite"
echo "$token" >"$kept/token.txt"
for path in /v1/{arms,plans,q-tables,jobs,trainings,policies,fleets,tokens} /v1/arms/{six,ur5} \
    /v1/arms/six/{learning,feedback} "/v1/plans/$learned"{,?revision=1,/feedback} \
    "/v1/"{plans,q-tables}"/$sarsa" /v1/policies/{trained,uploaded}/versions/1 /v1/fleets/floor; do
    get "$path" | jq -c --arg path "$path" '{($path): .}'
done | jq -cs add >"$kept/replies.json"
for name in decisions runs plans feedback policies q_tables jobs; do
    sqlite3 -readonly -json "$db" "SELECT * FROM $name" | jq -c --arg name $name '{($name): .}'
done | jq -cs add >"$kept/rows.json"
