#!/bin/bash
# Runs the Pi camera source on the real picamera2 and libcamera, with libcamera's virtual camera for a sensor.
set -euo pipefail
# shellcheck source=debian-root.sh
source "$(dirname "$0")/debian-root.sh"

if (($# != 1 || EUID != 0)); then
    echo "Usage: sudo $0 ROOT_FOLDER" >&2
    exit 2
fi
isolate "$@"
make_root "$1" trixie "$(dpkg --print-architecture)" ca-certificates

sed 's/ trixie / trixie-backports /' "$root/etc/apt/sources.list" >"$root/etc/apt/sources.list.d/backports.list"
inside apt-get -qq update
inside apt-get -qqy --no-install-recommends install python3-venv python3-numpy python3-prctl python3-pil gcc libc6-dev python3-dev
inside apt-get -qqy --no-install-recommends -t trixie-backports install python3-libcamera libcamera-ipa
inside python3 -m venv --system-site-packages /venv
inside /venv/bin/pip install --quiet --no-deps picamera2 simplejpeg videodev2 piexif pidng tqdm av opencv-python-headless

copy_project
# The buffers are plain memory, which libcamera would complain of at every frame.
inside env --chdir=/src LIBCAMERA_LOG_LEVELS=FATAL \
    /venv/bin/python -m hardware.pi.checks.virtual_camera
