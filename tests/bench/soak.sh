#!/bin/bash
# usage: tests/bench/soak.sh [SECONDS]
# 500 robots at 20 Hz, and each second a plan with its torque log, for 20 minutes. It fails on any
# error, on memory that grows or passes 150 MB, and on a database that passes its size.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-1200} megabytes=256
./bootstrap install bench
./bootstrap build >/dev/null
make -s -C build tests/bench/robots >/dev/null
source tests/bench/daemon.sh

token=$(build/motiond token create soak --role admin --db "$db")
start_daemon --history-megabytes "$megabytes"
jq -Rs '{urdf: .}' etc/examples/arm.urdf | send PUT /v1/arms/six >/dev/null
MOTIOND_TOKEN=$token build/tests/bench/robots "${url##*:}" 500 "$seconds" &
robots=$!

# Each path is run four times. The log is the prediction, with some noise.
plan_and_report() {
    local plan
    RANDOM=$(($1 / 4))
    send POST /v1/plans >"$folder/plan" <<END
{"arm": "six", "period": 0.004, "torque": true, "path": {"fit": "spline", "waypoints":
 [[0, 0, 0, 0, 0, 0], [0.$RANDOM, 0.3, -0.$RANDOM, 0.2, 0.$RANDOM, 0], [1, 0.$RANDOM, 0.5, 0, 0, 1]]}}
END
    plan=$(grep -om1 '"id":"[0-9a-f]*' "$folder/plan" | cut -d'"' -f4)
    jq -c '{revision, unit: "Nm", time: .trajectory.time,
            torque: (.trajectory.torque | map(map(. + 0.05 * (. * 1e5 | sin))))}' "$folder/plan" |
        send POST "/v1/plans/$plan/feedback" >/dev/null
}

# A line a round: the time, resident memory in kB, and the size of the database's files in bytes.
SECONDS=0
for ((round = 0; SECONDS < seconds; round++)); do
    sleep 1 &
    plan_and_report "$round"
    echo "$SECONDS $(awk '/VmRSS/ { print $2 }' "/proc/$daemon/status")" \
        "$(du -cb "$db"* | awk 'END { print $1 }')" >>"$folder/samples"
    wait $!
done
wait "$robots"

awk -v seconds="$seconds" -v size="$megabytes" -v cpu="$(cpu_microseconds)" \
    -v peak="$(awk '/VmHWM/ { print $2 / 1024 }' "/proc/$daemon/status")" '
    { quarter = $1 < seconds ? int(4 * $1 / seconds) : 3; sum[quarter] += $2 / 1024; count[quarter]++ }
    $3 > largest { largest = $3 }
    END {
        printf "%d plans and logs; %.0f%% of a core; memory by quarter", NR, cpu / 1e4 / seconds
        for (q = 0; q < 4; q++) printf " %.1f", mean[q] = sum[q] / count[q]
        printf " MB, peak %.1f MB; database at most %.1f of %d MiB\n", peak, largest / 2^20, size
        exit peak > 150 || mean[3] > 1.1 * mean[1] || largest > size * 2^20
    }' "$folder/samples"
sqlite3 -readonly "$db" "SELECT 'jobs ' || state || ': ' || count(*) FROM jobs GROUP BY state"
[ "$(sqlite3 -readonly "$db" "SELECT count(*) FROM jobs WHERE state = 'failed'")" = 0 ]
send GET /metrics </dev/null | grep -x 'motiond_history_dropped_total 0'
if grep -v 'listening on' "$folder/log"; then
    exit 1
fi
echo "The soak passed."
