# Builds the SDK, the site and the command. Sourced by ./x.

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export KEYPRINT=$CARGO_TARGET_DIR/release/keyprint
export PROFILE=wasm
[ -z "${QUICK:-}" ] || PROFILE=release

build_cli() {
  need_rust
  # With the examples, dependencies get the features that they have in tests, and so compile once for both.
  cargo build --locked --release --workspace --bins --examples
}

build_sdk() {
  need_wasm_tools
  # Naming the site too gives dependencies the features that they have there, so they compile once for both.
  cargo build --locked --profile "$PROFILE" --target wasm32-unknown-unknown -p keyprint-www -p keyprint-sdk --bin engine
  rm -rf sdk/dist
  wasm-bindgen --target web --omit-default-module-path --out-dir sdk/dist \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/$PROFILE/engine.wasm"
  mv sdk/dist/engine_bg.wasm sdk/dist/engine.wasm
  [ -n "${QUICK:-}" ] || wasm-opt -O3 --strip-debug --strip-producers sdk/dist/engine.wasm -o sdk/dist/engine.wasm
  tsc --project sdk
  # The generated bindings are private.
  rm sdk/dist/engine*.d.ts
}

build_site() {
  need_wasm_tools
  need_trunk
  scripts/build-site
}

build() {
  [ $# -gt 0 ] || set -- sdk site cli
  local part
  for part; do
    declare -F "build_$part" >/dev/null || fail "there is no part called '$part': choose sdk, site or cli"
    step "Building the $part"
    "build_$part"
  done
}
