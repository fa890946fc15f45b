#!/bin/bash
# Installed as /usr/local/bin/gilded-tower: the command, on the service's data.
set -euo pipefail

readonly data=/var/lib/gilded-tower

((EUID == 0)) || exec sudo -- "$0" "$@"

# It runs as the service's user, so that what it adds to the data stays the service's own. It keeps root's
# reach into other folders, for the caller's photos and backups, unless it is to serve the network or has no
# use for them.
reach=-all,+dac_override
if [[ " $* " =~ \ (run|link|doctor)\  ]]; then reach=-all; fi
status=0
GILDED_TOWER_HOME=$data LG_WD=$data TMPDIR=/var/tmp LIBCAMERA_LOG_LEVELS='*:ERROR' \
    setpriv --reuid=gilded-tower --regid=gilded-tower --init-groups --no-new-privs \
    --securebits=+no_setuid_fixup --inh-caps="$reach" --ambient-caps="$reach" \
    /opt/gilded-tower/current/bin/gilded-tower "$@" || status=$?

# What it wrote outside the data, here or where an argument said, is the caller's.
for place in . "${@#--*=}"; do
    [[ -e $place ]] || continue
    find "$(realpath -- "$place")" -maxdepth 1 \( -path "$data" -o -path "$data/*" \) -prune -o \
        -user gilded-tower -exec chown --no-dereference --recursive "${SUDO_UID:-0}:${SUDO_GID:-0}" {} +
done
exit "$status"
