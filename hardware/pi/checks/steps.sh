#!/bin/bash
# What installer.sh does inside the throwaway system. It deletes the tower's data: never run it on a Pi.
set -euo pipefail

readonly installer=/src/hardware/pi/install.sh
readonly data=/var/lib/gilded-tower
readonly port=18066

[[ -e /etc/host-certificates.crt ]] || {
    echo "Run installer.sh instead." >&2
    exit 2
}

check() {
    local what=$1
    shift
    if "$@"; then echo "ok   $what"; else echo "FAIL $what" && exit 1; fi
}
not() { ! "$@"; }
quietly() { "$@" >/dev/null 2>&1; }
soon() {
    for _ in {1..180}; do
        if "$@"; then return; fi
        sleep 1
    done
    return 1
}

key() { gilded-tower link "$@" | sed -n '1s/.*key=//p'; }
api() { curl --silent --fail --header "Authorization: Bearer $gm_key" "http://127.0.0.1:$port/api/$1" "${@:2}"; }
has_a_roll() { [[ $(api rolls | jq '.rolls[0].dice | length') -gt 0 ]]; }
numpy_in() { "$1" -c 'import numpy; print(numpy.__version__, numpy.__file__)'; }
versions() { find /opt/gilded-tower -maxdepth 1 -name 'version-*' | wc -l; }
kept() { sha256sum "$data/secrets.json" "$data/settings.toml" /etc/NetworkManager/system-connections/*; }
as_pi() { runuser --user pi -- env --chdir=/home/pi "$@"; }

install_and_play() {
    "$installer" --uninstall --delete-data >/dev/null
    getent passwd pi >/dev/null || useradd --create-home pi
    chmod 700 /home/pi
    echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi

    "$installer" >/tmp/printed
    check "the installer ends with two links" test "$(tail -2 /tmp/printed | grep -c 'http://.*key=')" = 2
    check "the system's numpy is the one in use: $(numpy_in python3)" \
        test "$(numpy_in /opt/gilded-tower/current/bin/python)" = "$(numpy_in python3)"
    check "the units verify" test -z "$(systemd-analyze verify /etc/systemd/system/gilded-tower*.service 2>&1)"
    check "the hotspot's password is root's alone" \
        test "$(stat --format %U:%a /etc/NetworkManager/system-connections/gilded-tower-*)" = root:600

    printf 'camera = "demo"\nhost = "127.0.0.1"\nport = %s\n' "$port" >"$data/settings.toml"
    gm_key=$(key --gm)
    gilded-tower run >/dev/null &
    check "the demo starts" soon quietly api rolls
    api demo/throw --json '{}'
    check "a throw is read and logged" soon has_a_roll
    api rolls | jq --compact-output '.rolls[0] | [[.dice[].value], .outcome]'
    pkill --uid gilded-tower
    check "it stops cleanly" wait $!
}

# The booted system will have no network.
download_wheels() {
    local pip=/opt/gilded-tower/current/bin/pip
    "$pip" list --local --format freeze --exclude gilded-tower >/tmp/installed
    "$pip" download --quiet --dest /wheels --no-deps --requirement /tmp/installed
    "$pip" download --quiet --dest /wheels hatchling
}

install_offline() { PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels "$installer"; }

upgrade() {
    local before
    before=$(kept)
    install_offline >/dev/null
    check "running it again keeps keys, settings and hotspot" test "$(kept)" = "$before"
    check "and leaves one version" test "$(versions)" = 1
}

upgrade_broken_in() {
    local before
    before=$(readlink /opt/gilded-tower/current)
    echo 'raise SystemExit(1)' >>"/src/gilded_tower/$1"
    check "an upgrade with a broken $1 fails" not quietly install_offline
    sed -i '$d' "/src/gilded_tower/$1"
    check "and the version before is in place" test "$(readlink /opt/gilded-tower/current) $(versions)" = "$before 1"
    check "and running" has_a_roll
}

service() { systemctl show gilded-tower --value --property "$1"; }
restarted() { [[ $(service NRestarts) == 1 && $(service ActiveState) == active ]]; }
may() { pkcheck --action-id "org.freedesktop.$1" --process "$(service MainPID)"; }

try_the_service() {
    gm_key=$(key --gm)
    check "the service started at boot, unprivileged" \
        test "$(service ActiveState) $(stat --format %U "/proc/$(service MainPID)/status")" = "active gilded-tower"
    check "the hotspot's service runs" systemctl --quiet is-active gilded-tower-hotspot
    check "the demo's roll is still there" has_a_roll
    check "a login's command uses the service's keys" grep -qF "key=${gm_key:?}" <(as_pi gilded-tower link --gm)
    check "doctor asks the running tower" grep -q 'Running at' <(as_pi gilded-tower doctor)
    check "it may power off" may login1.power-off
    check "and change networks" may NetworkManager.settings.modify.system
    check "but not manage services" not quietly may systemd1.manage-units

    sleep 50
    check "the capture loop keeps the watchdog fed" test "$(service NRestarts)" = 0
    kill -STOP "$(service MainPID)"
    check "a hung tower is restarted" soon restarted

    upgrade
    check "the upgraded tower runs, with the roll" has_a_roll
    upgrade_broken_in __init__.py
    upgrade_broken_in tower.py

    systemctl stop gilded-tower
    check "it stops cleanly" test "$(service Result)" = success
    sed -i 's/"demo"/"pi"/' "$data/settings.toml"
    systemctl start gilded-tower
    api rolls --json '{"dice": [{"value": 5, "kind": "gilded"}]}' >/dev/null
    check "with no camera it stays up and takes typed rolls" has_a_roll
    check "a login can save a backup in its own folder" quietly as_pi gilded-tower backup night.zip
    check "and owns it" test "$(stat --format %U /home/pi/night.zip)" = pi
    rm /home/pi/night.zip
    check "the data is still all the service's" test -z "$(find "$data" ! -user gilded-tower ! -name settings.toml)"

    journalctl --no-pager >/tmp/journal
    check "the tower's messages reach the journal" grep -q picamera2 /tmp/journal
    check "but no key does" not grep -qF -e "$gm_key" -e "$(key)" /tmp/journal
}

uninstall() {
    "$installer" --uninstall >/dev/null
    check "uninstalling leaves nothing in /etc, /opt or /usr" test -z "$(find /etc /opt /usr -name '*gilded-tower*')"
    check "but keeps the data" test -s "$data/secrets.json"
    "$installer" --uninstall --delete-data >/dev/null
    check "unless asked" test ! -e "$data"
}

case $1 in
install) install_and_play ;;
download) download_wheels ;;
booted) try_the_service ;;
uninstall) uninstall ;;
esac
