# shellcheck shell=bash
# Sourced by the benchmarks, from the top folder.

folder=$(mktemp -d)
db=$folder/bench.db

# Serves $db with those options until the script ends, and sets $daemon and $url.
start_daemon() {
    : >"$folder/log"
    build/motiond serve --db "$db" --listen 127.0.0.1:0 "$@" 2>"$folder/log" &
    daemon=$!
    trap 'kill "$daemon"; wait "$daemon"; rm -r "$folder"' EXIT
    until url=$(grep -o 'http://[^,]*' "$folder/log"); do
        kill -0 "$daemon"
        sleep 0.1
    done
}

# METHOD PATH, with the body on standard input, and $token if that is set.
send() {
    curl -sS --fail-with-body --noproxy '*' ${token:+--oauth2-bearer "$token"} -X "$1" "$url$2" \
        --data-binary @-
}

cpu_microseconds() {
    awk '{ sum += $1 } END { printf "%.0f", sum / 1000 }' /proc/"$daemon"/task/*/schedstat
}
