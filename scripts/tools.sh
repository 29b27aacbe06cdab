# Finds or installs the tools that the tasks need. Sourced by ./x.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/keyprint
toolchain=$cache/toolchain
programs=$cache/programs
venv=$cache/venv
export PATH=$programs/bin:$toolchain/bin:$PWD/node_modules/.bin:$PATH:$HOME/.cargo/bin

step() { printf '\n== %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Prints the path of the first of these programs that is installed.
first_of() {
  local name
  for name; do command -v "$name" && return; done
}

conda_install() {
  local conda verb=create
  conda=$(first_of micromamba mamba conda) || return
  [ -d "$toolchain/conda-meta" ] && verb=install
  step "Installing $* from conda-forge"
  "$conda" "$verb" --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "$@" >&2
}

apt_install() {
  has apt-get || return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  step "Installing $* with apt"
  "${apt[@]}" update >&2 && "${apt[@]}" install --yes --no-install-recommends "$@" >&2
}

# These tools run for seconds, so an unoptimised build saves more time than it costs.
cargo_install() {
  step "Installing $1 with cargo"
  cargo install --locked --debug --config profile.dev.debug=false --force --root "$programs" "$@"
}

conda_rust() { conda_install rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0; }

need_rust() {
  has cargo || conda_rust || fail "Rust is missing: install it from https://rustup.rs"
}

need_wasm_target() {
  need_rust
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] ||
    rustup target add wasm32-unknown-unknown || conda_rust ||
    fail "Rust's wasm32-unknown-unknown target is missing, and neither rustup nor conda could add it"
  hash -r
}

need_linters() {
  need_wasm_target
  { cargo clippy --version && cargo fmt --version; } &>/dev/null || rustup component add clippy rustfmt
}

need_wasm_tools() {
  need_wasm_target
  need_node
  # The program must be the very version of the library.
  local version
  version=$(grep -A1 -x 'name = "wasm-bindgen"' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    cargo_install wasm-bindgen-cli --version "$version" --bin wasm-bindgen
  # Older releases can't read the features that current Rust emits.
  version=$(wasm-opt --version 2>/dev/null | cut -d' ' -f3) || true
  [ "${version:-0}" -ge 121 ] || conda_install binaryen=121 || npm install --global --prefix "$programs" binaryen@121
  hash -r
}

need_trunk() {
  has trunk || conda_install trunk=0.21.14 || cargo_install trunk --version 0.21.14
}

need_node() {
  has npm || conda_install nodejs=22 || fail "Node.js 20.16 or later is missing: install it from https://nodejs.org"
  need_packages .
}

# Installs the npm packages that a folder's lock file names, unless they are there.
need_packages() {
  local stamp=$1/node_modules/.installed-lock
  cmp -s "$1/package-lock.json" "$stamp" && return
  step "Installing npm packages"
  (cd "$1" && npm ci --ignore-scripts --include=dev --no-audit --no-fund >&2)
  cp "$1/package-lock.json" "$stamp"
}

# Installs a requirements file into the project's own Python environment, and puts that first on PATH.
need_python() {
  if [ ! -x "$venv/bin/pip" ]; then
    python3 -m venv "$venv" || { apt_install python3-venv && python3 -m venv "$venv"; } ||
      fail "Python 3.11 or later is missing"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1"
  PATH=$venv/bin:$PATH
}

find_chromium() {
  first_of "${CHROMIUM:-chromium}" chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
}

find_firefox() { first_of "${FIREFOX:-firefox-esr}" firefox /Applications/Firefox.app/Contents/MacOS/firefox; }

need_browsers() {
  find_chromium >/dev/null || apt_install chromium || fail "Chromium is missing: install it, or set CHROMIUM to its path"
  find_firefox >/dev/null || apt_install firefox-esr || fail "Firefox is missing: install it, or set FIREFOX to its path"
  CHROMIUM=$(find_chromium) FIREFOX=$(find_firefox)
  export CHROMIUM FIREFOX
}

need_data() {
  [ -d "${KEYPRINT_DATA:-}" ] || fail "set KEYPRINT_DATA to the folder that holds the data sets"
}
