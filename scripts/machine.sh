# Shared by the set-up scripts: messages, and changes to the machine that need the user's consent.

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }

is_debian_like() { [ -r /etc/os-release ] && grep -qE '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# Root is not asked. Anyone else must say yes at a terminal.
consent() {
  [ "$(id -u)" = 0 ] && return
  [ -t 0 ] || fail "To go on, $1. Do that, or run this again at a terminal."
  printf 'May this script %s, with sudo? [y/N] ' "$1" >&2
  read -r answer
  case $answer in y | Y | yes) ;; *) fail "Then $1 yourself, and run this again." ;; esac
}

install_packages() {
  is_debian_like || fail "Install $*, then run this again."
  consent "install $*"
  say "Installing $*"
  as_root apt-get update -qq || say "Some package lists did not update."
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}
