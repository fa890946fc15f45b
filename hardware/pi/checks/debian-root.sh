# shellcheck shell=bash
# Shared by the checks: a throwaway Debian system in $root. Needs debootstrap, and qemu-user-static for
# another architecture.

# Runs the calling script again in mount and process namespaces of its own. However it then ends, no mount
# or process is left, and the root is safe to delete.
isolate() {
    [[ $$ == 1 ]] || exec unshare --mount --pid --fork --kill-child --mount-proc "$0" "$@"
}

make_root() {
    root=$(realpath --canonicalize-missing "$1")
    local suite=$2 architecture=$3 packages=$4
    if [[ $root == / ]]; then
        echo "The root must be a folder of its own." >&2
        exit 2
    fi
    if [[ $architecture == arm64 && $(uname -m) != aarch64 ]]; then
        mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
        [[ -e /proc/sys/fs/binfmt_misc/qemu-aarch64 ]] ||
            cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
    fi
    if [[ ! -e $root/etc/debian_version || -d $root/debootstrap ]]; then
        debootstrap --variant=minbase --arch="$architecture" --include="$packages" "$suite" "$root"
    fi
    # The root finds and trusts the servers that the host does.
    cp --dereference /etc/hosts /etc/resolv.conf "$root/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    mount -t proc proc "$root/proc"
}

inside() {
    chroot "$root" env --ignore-environment PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive PIP_CERT=/etc/host-certificates.crt "$@"
}

# The working tree, less what git ignores, as /src.
copy_project() {
    local project
    project=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
    rm -rf "${root:?}/src"
    mkdir "$root/src"
    git -C "$project" ls-files -z --cached --others --exclude-standard |
        tar -C "$project" --null --ignore-failed-read --files-from=- -c | tar -C "$root/src" -x
}
