#!/bin/bash
# Runs as root in the virtual machine of package.sh, under systemd. /proof has the packages.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
examples=/usr/share/doc/motiond/etc/examples
db=/var/lib/motiond/motiond.db
url=http://localhost:8470
exec >/dev/ttyS0 2>&1

# Fails unless a command succeeds, with output that matches a pattern, within a minute.
expect() {
    local what=$1 pattern=$2 output deadline=$((SECONDS + 60))
    shift 2
    until output=$("$@" 2>&1) && grep -qE -- "$pattern" <<<"$output"; do
        if ((SECONDS > deadline)); then
            echo "proof: FAILED: $what: $output"
            journalctl -u motiond --no-pager -n 20
            exit 1
        fi
        sleep 0.5
    done
    echo "proof: $what: $(grep -m1 -oE -- "$pattern" <<<"$output")"
}

call() {
    curl -sS --cacert /etc/motiond/certificate.pem --oauth2-bearer "$(cat /etc/motiond/admin.token)" \
        "$url$1" "${@:2}"
}

decide() {
    call /v1/fleets/default/decisions -d @$examples/decision.json
}

property() {
    systemctl show motiond -p "$1"
}

as_member() {
    runuser -u analyst -- sqlite3 $db "$1"
}

apt-get install -y -qq --no-install-recommends /proof/*.deb >/dev/null
useradd -G motiond analyst
expect 'installed' '^active' systemctl is-active motiond
expect 'exposure' 'Overall.*[0-9]' systemd-analyze security --threshold=20 motiond
expect 'mistakes in the units' '^0$' \
    sh -c 'systemd-analyze verify --man=no motiond.service motiond.socket 2>&1 | wc -l'
expect 'the token is for root' '^600 root' stat -c '%a %U' /etc/motiond/admin.token
expect 'no token' '"status":401' curl -sS $url/v1/fleets
expect 'a decision' '"status":"moving"' decide
expect 'a plan' '"duration":[0-9.]+' call /v1/plans -d @$examples/plan.json
expect 'a member reads' '^1$' as_member 'SELECT count(*) FROM decisions'
expect 'others do not' 'unable to open' sh -c "! runuser -u nobody -- sqlite3 $db .tables"
expect 'a token while serving' '"status":403' curl -sS $url/v1/fleets \
    --oauth2-bearer "$(motiond token create r1 --role robot)"

systemctl kill -s KILL motiond
expect 'back after a kill' 'NRestarts=1' property NRestarts
expect 'and deciding' '"status":"moving"' decide
expect 'and logging' '^2$' as_member 'SELECT count(*) FROM decisions'
systemctl kill -s STOP motiond
expect 'back after a hang' 'NRestarts=2' property NRestarts
expect 'with its plan' '"duration":[0-9.]+' call /v1/plans

echo 'history_days = soon' >>/etc/motiond/motiond.conf
expect 'a wrong reload' 'failed' sh -c '! systemctl reload motiond'
expect 'names its line' 'motiond.conf:[0-9]+: history_days' journalctl -p err -o cat -u motiond
sed -i 's/= soon/= 7/' /etc/motiond/motiond.conf
systemctl reload motiond
expect 'a right one' 'reloaded' journalctl -o cat -u motiond

motiond backup /root/copy.db
systemctl stop motiond
expect 'a member reads it stopped' '^2$' as_member 'SELECT count(*) FROM decisions'
expect 'restored' 'replaced' motiond restore /root/copy.db
expect 'a member reads that' '^1$' as_member 'SELECT count(*) FROM plans'
systemctl start motiond.socket
expect 'socket activation' '"status":"moving"' decide
systemctl stop motiond.socket motiond

mv /var/lib/motiond /root/data
install -d /var/lib/motiond
mount -t tmpfs -o size=4m tmpfs /var/lib/motiond
cp -a /root/data/. /var/lib/motiond
systemctl start motiond
expect 'the disk is filled' 'No space' sh -c '! cat /dev/zero >/var/lib/motiond/filler'
expect 'a write is refused' '"status":507' call /v1/tokens -d '{"name": "t", "role": "robot"}'
systemctl restart motiond
expect 'decisions go on' '"status":"moving"' decide
expect 'the cause is told' 'disk is full' call /healthz
rm /var/lib/motiond/filler
expect 'until there is room' '"ok"' call /healthz
systemctl stop motiond
umount /var/lib/motiond
mv -T /root/data /var/lib/motiond

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
    -keyout /etc/motiond/key.pem -out /etc/motiond/certificate.pem 2>/dev/null
chown motiond /etc/motiond/key.pem
sed -i 's/^#tls_/tls_/; s/127.0.0.1/0.0.0.0/' /etc/motiond/motiond.conf
systemctl start motiond
url=https://localhost:8470
expect 'TLS on every address' '"status":"moving"' decide

before=$(property MainPID)
dpkg -i /proof/motiond_*.deb >/dev/null
[ "$(property MainPID)" != "$before" ]
expect 'an upgrade keeps data and token' '"duration":[0-9.]+' call /v1/plans
apt-get purge -y -qq motiond >/dev/null
expect 'a purge keeps data' '^1$' as_member 'SELECT count(*) FROM plans'
dpkg -i /proof/motiond_*.deb >/dev/null
url=http://localhost:8470
expect 'installed again' '"duration":[0-9.]+' call /v1/plans

read -ra flags < <(pkg-config --cflags --libs motiond)
cc -o /tmp/example $examples/library.c "${flags[@]}"
expect 'libmotiond' 'The robot is moving' /tmp/example
echo 'proof: PASSED'
