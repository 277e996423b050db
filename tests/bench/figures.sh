#!/bin/bash
# Measures a running build: idle memory, CPU per plan, and logged decisions a second.
# Usage: tests/bench/figures.sh [SEED]. Needs `./bootstrap build` and `./bootstrap install bench`.
set -euo pipefail
cd "$(dirname "$0")/../.."
seed=${1:-$RANDOM}
source tests/bench/daemon.sh
# shellcheck disable=SC2119 # it needs no options
start_daemon

# One request a line: random walks of $1 waypoints, with steps of up to $2 rad, for the solver $3.
random_plans() {
    awk -v seed="$seed" -v count="$1" -v stride="$2" -v solver="$3" 'BEGIN {
        srand(seed)
        for (plan = 0; plan < 101; plan++) {
            printf "{\"arm\":\"six\",\"solver\":\"%s\",\"samples\":false,", solver
            printf "\"path\":{\"fit\":\"spline\",\"waypoints\":["
            for (i = 0; i < count; i++)
                for (j = 0; j < 6; j++) {
                    q[j] = i ? 0.8 * q[j] + stride * (2 * rand() - 1) : rand() - 0.5
                    printf "%s%.6f%s", j ? "," : i ? ",[" : "[", q[j], j == 5 ? "]" : ""
                }
            print "]}}"
        }
    }'
}

measure_plans() {
    local before request
    before=$(cpu_microseconds)
    random_plans "$1" "$2" "$3" | while read -r request; do
        send POST /v1/plans <<<"$request"
    done >"$folder/plans"
    jq -sr --arg count "$1" --arg solver "$3" --argjson total $(($(cpu_microseconds) - before)) '
        map(.planning_seconds * 1e6 | round) | sort |
        "\($solver), \($count) waypoints: median \(.[50]) us, worst \(.[-1]) us; " +
        "whole request, mean \($total / 101 | round) us"' "$folder/plans"
}

# A recording of $1 waypoints at 1 kHz: 7 joints on sums of sines, with noise of 0.1 mrad.
measure_recording() {
    awk -v seed="$seed" -v count="$1" 'BEGIN {
        srand(seed)
        for (j = 0; j < 7; j++)
            rate[j] = 0.3 + 1.2 * rand()
        for (i = 0; i < count; i++)
            for (j = 0; j < 7; j++) {
                angle = rate[j] * i / 1000
                noise = 2e-4 * (rand() + rand() + rand() - 1.5)
                printf "%.9f%s", 0.7 * sin(angle + j) + 0.2 * sin(2.3 * angle) + noise, j < 6 ? "," : "\n"
            }
    }' >"$folder/recording.csv"
    echo '{"limits": {"velocity": 2, "acceleration": 8}}' |
        command time -f "recording of $1 waypoints, CSV to JSON: %e s, %M KB" \
            build/motiond plan - --path "$folder/recording.csv" --output "$folder/plan.json"
}

# $1 robots a request, on $2 connections. Each of 256 robots has a goal, and they stand 3 m apart.
measure_decisions() {
    cat >"$folder/load.lua" <<END
local bodies, turn = {}, 0
for first = 0, 255, $1 do
  local states = {}
  for n = first, first + $1 - 1 do
    local x, y = n % 16 * 3, math.floor(n / 16) * 3
    table.insert(states, string.format(
      '{"robot":"r%d","position":[%.3f,%.3f],"velocity":[0.813,0.021],"goal":[99,%d]}', n, x, y, y))
  end
  table.insert(bodies, $1 == 1 and states[1] or '{"robots":[' .. table.concat(states, ",") .. "]}")
end
function request()
  turn = turn % #bodies + 1
  return wrk.format("POST", nil, nil, bodies[turn])
end
END
    local before
    before=$(cpu_microseconds)
    wrk -t1 -c"$2" -d4s -s "$folder/load.lua" "$url/v1/fleets/default/decisions" >"$folder/wrk"
    sleep 1
    awk -v size="$1" -v cpu=$(($(cpu_microseconds) - before)) '
        /Non-2xx|Socket errors/ { print; exit 1 }
        /requests in/ { count = $1 * size }
        /Requests.sec/ { printf "decisions, %d a request: %.0f a second, %.1f us of CPU each\n",
                         size, $2 * size, cpu / count }' "$folder/wrk"
}

echo "seed $seed"
awk '/VmRSS/ { printf "idle: %.1f MB resident\n", $2 / 1000 }' /proc/"$daemon"/status
jq -Rs '{urdf: ., dynamics: "exact"}' etc/examples/arm.urdf | send PUT /v1/arms/six >/dev/null
measure_plans 4 0.7 reach
measure_plans 10 0.6 reach
measure_plans 30 0.2 reach
measure_plans 5 0.7 sarsa
measure_recording 10000
measure_recording 100000
measure_decisions 1 64
measure_decisions 256 4
curl -sS --noproxy '*' "$url/metrics" | grep '^motiond_history_dropped'
