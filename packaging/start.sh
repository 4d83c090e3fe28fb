#!/bin/sh
# Offers to install what the system lacks, then hands its words to start.py. For Linux and macOS.
set -eu
here=$(dirname "$0")

find_python() {
    for name in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; then
            echo "$name"
            return
        fi
    done
}

missing_packages() {
    [ -n "$(find_python)" ] || printf ' python3 python3-venv ca-certificates'
    # Newer releases have some under another name, which then provides the old one.
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed' | tr , ' ')
    while read -r package; do
        case $installed in *" $package "*) ;; *) printf ' %s' "$package" ;; esac
    done < "$here/linux/qt-libraries.txt"
}

# With no terminal there is nobody to ask, and only root goes on: that is a container or a build machine.
may_install() {
    [ -t 0 ] || { [ "$(id -u)" = 0 ]; return; }
    printf 'Install them now? [Y/n] ' >&2
    read -r answer || return 1
    case $answer in '' | [Yy]*) ;; *) return 1 ;; esac
}

if command -v apt-get > /dev/null && missing=$(missing_packages) && [ -n "$missing" ]; then
    echo "pcaviewer needs these system packages:$missing" >&2
    install="apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends$missing"
    if ! may_install; then
        echo "Going on without them. To install them, run as root: apt-get install$missing" >&2
    elif [ "$(id -u)" = 0 ]; then
        sh -c "$install" >&2
    elif command -v sudo > /dev/null && id -nG | grep -qwE 'sudo|admin'; then
        sudo sh -c "$install" >&2
    else
        echo "This needs the root password." >&2
        su -l -c "$install" >&2
    fi
fi

python=$(find_python)
if [ -z "$python" ]; then
    echo "pcaviewer needs Python 3.11 or later, with its venv module." >&2
    exit 1
fi
exec "$python" "$here/start.py" "$@"
