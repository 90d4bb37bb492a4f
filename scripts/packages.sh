# Sourced by the scripts that need system packages. $project is the top of the checkout.
set -euo pipefail

say() { echo "==> $*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_debian() {
  local package missing=()
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]} with apt-get"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# A compiler, ALSA's headers, and the libraries that the window loads.
need_build_packages() {
  if ! command -v cargo >/dev/null; then
    echo "Rust 1.95 or newer is needed: see https://rustup.rs" >&2
    exit 1
  fi
  [[ $(uname) == Linux ]] || return 0
  if command -v apt-get >/dev/null; then
    need_debian gcc libc6-dev pkg-config libasound2-dev libx11-6 libxcursor1 libxkbcommon0
  elif pkg-config --exists alsa 2>/dev/null; then
    return 0
  elif command -v dnf >/dev/null; then
    say "installing ALSA's headers with dnf"
    as_root dnf install -y gcc pkgconf-pkg-config alsa-lib-devel >&2
  elif command -v pacman >/dev/null; then
    say "installing ALSA's headers with pacman"
    as_root pacman -S --needed --noconfirm gcc pkgconf alsa-lib >&2
  else
    echo "Install a C compiler, pkg-config and ALSA's development files, then try again." >&2
    exit 1
  fi
}

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
