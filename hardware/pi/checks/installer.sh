#!/bin/bash
# Runs the installer in a throwaway Debian system: install, play the demo, uninstall. On the host's own
# architecture it also boots that system, with no network, to try the service and good and bad upgrades.
set -euo pipefail
# shellcheck source=debian-root.sh
source "$(dirname "$0")/debian-root.sh"

if (($# != 3 || EUID != 0)); then
    echo "Usage: sudo $0 ROOT_FOLDER bookworm|trixie amd64|arm64" >&2
    exit 2
fi
isolate "$@"
make_root "$1" "$2" "$3" systemd,dbus,sudo,ca-certificates
inside apt-get -qq update
# Raspberry Pi OS has NetworkManager, and Pillow comes with its picamera2.
inside apt-get -qqy --no-install-recommends install curl jq network-manager procps python3-pil >/dev/null
inside systemctl --quiet mask NetworkManager NetworkManager-wait-online wpa_supplicant
copy_project

inside /src/hardware/pi/checks/steps.sh install
if [[ $3 == "$(dpkg --print-architecture)" ]]; then
    inside /src/hardware/pi/checks/steps.sh download
    rm -f "$root/var/tmp/booted.log" "$root/var/tmp/booted.passed"
    cat >"$root/etc/systemd/system/check.service" <<END
[Unit]
Requires=multi-user.target
After=multi-user.target
SuccessAction=exit-force
FailureAction=exit-force
[Service]
Type=oneshot
ExecStart=/src/hardware/pi/checks/steps.sh booted
ExecStartPost=touch /var/tmp/booted.passed
StandardOutput=file:/var/tmp/booted.log
END
    umount "$root/proc" # the container mounts its own
    timeout 1800 systemd-nspawn --quiet --directory "$root" --private-network --register=no --keep-unit \
        --console=passive --boot systemd.unit=check.service >"$root/var/tmp/console.log" 2>&1 || true
    mount -t proc proc "$root/proc"
    cat "$root/var/tmp/booted.log"
    [[ -e $root/var/tmp/booted.passed ]]
fi
inside /src/hardware/pi/checks/steps.sh uninstall
echo "Passed on $2 $3."
