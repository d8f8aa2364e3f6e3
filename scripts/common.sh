# shellcheck shell=bash
# Shared by the other scripts: one build folder, and system packages on Debian and Ubuntu.

# Outside the checkout, so that running, testing and every clone share one build of Bevy.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/racview/target}"

# Without it, Mesa prints an error about Wayland that means nothing here.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

# A linker, Vulkan with a software driver, and what an X11 window loads at run time.
# shellcheck disable=SC2034
RUN_PACKAGES=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1)

# Installs those of the named packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The equivalents of these are needed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# From here on, cargo is one that can build for browsers. Nothing is shared with the desktop's build, so it has a folder
# of its own.
use_web_toolchain() {
    local target=wasm32-unknown-unknown toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/racview/rust-web
    export CARGO_TARGET_DIR=$CARGO_TARGET_DIR/web
    if [ -d "$(rustc --print target-libdir --target $target)" ]; then
        : # The target's standard library is installed already.
    elif command -v micromamba >/dev/null; then
        # conda-forge's first standard library for this target is that of 1.96.
        if [ ! -e "$toolchain/complete" ]; then
            rm -rf "$toolchain"
            micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust=1.96.0 "rust-std-$target=1.96.0" >&2
            touch "$toolchain/complete"
        fi
        export PATH=$toolchain/bin:$PATH
    elif command -v rustup >/dev/null; then
        rustup target add $target
    else
        echo "Install Rust's standard library for $target, or else rustup or micromamba, which this script can use." >&2
        exit 1
    fi
}
