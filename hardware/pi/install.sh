#!/bin/bash
# Installs, upgrades or removes Gilded Tower on 64-bit Raspberry Pi OS. It is safe to run again.
set -euo pipefail
umask 022

here=$(dirname "$(realpath "$0")")
readonly here
readonly program=/opt/gilded-tower
readonly data=/var/lib/gilded-tower
readonly user=gilded-tower
readonly command=/usr/local/bin/gilded-tower
readonly rules=/etc/polkit-1/rules.d/50-gilded-tower.rules
readonly hotspot=/etc/NetworkManager/system-connections/gilded-tower-hotspot.nmconnection
readonly units=(gilded-tower.service gilded-tower-hotspot.service)

usage() {
    cat <<END
Usage: sudo $0 [--uninstall [--delete-data]]

With no option, installs or upgrades. The rolls, photos, keys and settings in $data
are kept, even by --uninstall, unless --delete-data follows it.
END
}

fail() {
    echo "$*" >&2
    exit 1
}

step() { echo "==> $*"; }
on_pi() { grep --quiet --no-messages '^Raspberry Pi' /proc/device-tree/model; }
has() { command -v "$1" >/dev/null; }

# False while an SD card's image is being prepared in a chroot.
booted() { [[ -d /run/systemd/system ]]; }

reload_networks() {
    if booted && systemctl is-active --quiet NetworkManager; then nmcli connection reload; fi
}

check_system() {
    has apt-get || fail "This installer is for Raspberry Pi OS. Elsewhere, use: make run"
    [[ $(getconf LONG_BIT) == 64 ]] || fail "This system is 32-bit. Write the 64-bit Raspberry Pi OS Lite to the card."
    local release
    release=$(sed -n 's/^VERSION_ID="\([0-9]*\).*/\1/p' /etc/os-release)
    ((${release:-12} >= 12)) || fail "This system is too old: Bookworm or Trixie is needed."
}

install_packages() {
    local package missing=() packages=(python3-venv python3-numpy polkitd)
    if on_pi; then
        packages+=(python3-picamera2 python3-gpiozero python3-lgpio dnsmasq-base iw)
    fi
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    apt-get -q update
    DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=600 --no-install-recommends install "${missing[@]}"
}

add_user() {
    getent passwd "$user" >/dev/null ||
        useradd --system --user-group --home-dir "$data" --no-create-home --shell /usr/sbin/nologin "$user"
    local group
    for group in video gpio; do
        if getent group "$group" >/dev/null; then usermod --append --groups "$group" "$user"; fi
    done
    install -d -m 700 "$data"
    chown --no-dereference --recursive "$user:" "$data"
}

# Into a folder of its own, so that an upgrade that fails leaves the running version whole.
build() {
    step "Installing the program (a few minutes)"
    /usr/bin/python3 -m venv --system-site-packages "$version"
    # picamera2 is built against the system's numpy, and OpenCV from 4.12 on would replace numpy 1.
    local numpy imports="cv2, flask, gpiozero"
    numpy=$(/usr/bin/python3 -I -c 'import numpy; print(numpy.__version__)')
    local limits=("numpy==$numpy")
    if [[ $numpy == 1.* ]]; then limits+=("opencv-python-headless<4.12"); fi
    TMPDIR=/var/tmp "$version/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check --only-binary :all: \
        "${limits[@]}" "$here/../.."
    if on_pi; then imports+=", picamera2"; fi
    "$version/bin/python" -I -c "import $imports"
    "$version/bin/gilded-tower" --help >/dev/null
}

install_system_files() {
    install -m 755 "$here/command.sh" "$command"
    install -D -m 644 "$here/gilded-tower.rules" "$rules"
    install -m 644 "${units[@]/#/$here/}" /etc/systemd/system/
    if has nmcli && [[ ! -s $hotspot ]]; then
        "$version/bin/python" -I -c 'from device.hotspot import new_profile; print(new_profile())' |
            install -D -m 600 /dev/stdin "$hotspot"
        reload_networks
    fi
    systemctl --quiet enable "${units[@]}"
}

switch_to() {
    if booted; then
        systemctl daemon-reload
        systemctl stop "${units[@]}"
    fi
    ln --symbolic --force --no-dereference "$1" "$program/current"
    sync
    if booted; then systemctl start "${units[@]}"; fi
}

start() {
    step "Starting the tower"
    local before
    before=$(readlink "$program/current" || true)
    if ! switch_to "$version"; then
        journalctl --unit gilded-tower --lines 10 --no-pager --output cat >&2
        [[ $before ]] || fail "The tower did not start. Mend the fault above, then run this again."
        switch_to "$before" || true
        fail "The tower did not start, so the version before is back in place."
    fi
    find "$program" -maxdepth 1 -name 'version-*' ! -path "$version" -exec rm -rf {} +
}

discard_unless_current() {
    [[ $(readlink "$program/current") == "$version" ]] || rm -rf "$version"
}

print_links() {
    local gm players
    gm=$("$command" link --gm | sed -n 1p)
    players=$("$command" link | sed -n 1p)
    printf '\nGilded Tower is installed.\n\n'
    if [[ -s $hotspot ]]; then
        printf 'Where it finds no known Wi-Fi it becomes the network "%s", password %s\n\n' \
            "$(sed -n 's/^ssid=//p' "$hotspot")" "$(sed -n 's/^psk=//p' "$hotspot")"
    fi
    printf 'GM:      %s\nPlayers: %s\n' "$gm" "$players"
}

install_or_upgrade() {
    check_system
    install_packages
    add_user
    mkdir -p "$program"
    version=$(mktemp -d "$program/version-XXXXXX")
    chmod 755 "$version"
    trap discard_unless_current EXIT
    build
    install_system_files
    start
    print_links
}

uninstall() {
    local unit
    for unit in "${units[@]}"; do
        [[ -e /etc/systemd/system/$unit ]] || continue
        if booted; then systemctl stop "$unit"; fi
        systemctl --quiet disable "$unit"
    done
    rm -rf "$program" "$command" "$rules" "$hotspot" "${units[@]/#//etc/systemd/system/}"
    if booted; then systemctl daemon-reload; fi
    reload_networks
    echo "Gilded Tower is removed."
}

delete_data() {
    rm -rf "$data"
    if getent passwd "$user" >/dev/null; then userdel "$user"; fi
    echo "Its data is deleted."
}

case "$*" in
"" | --uninstall | "--uninstall --delete-data") ((EUID == 0)) || fail "Run this with sudo: sudo $0 $*" ;;
-h | --help) usage && exit ;;
*) fail "Unknown option: $*. See $0 --help" ;;
esac

cd /
if (($# == 0)); then
    install_or_upgrade
else
    uninstall
    if [[ ${2:-} == --delete-data ]]; then delete_data; else echo "Its data is kept in $data."; fi
fi
