# The stages of ./x test. Sourced by ./x.

# Two files at a time: more browsers than cores only slow each other down.
node_test() {
  need_node
  need_browsers
  node --test --test-concurrency=2 --test-reporter=spec "$@"
}

test_lint() {
  need_linters
  need_node
  cargo fmt --all --check
  biome check --error-on-warnings
  cargo clippy --locked --workspace --all-targets -- -D warnings
  cargo clippy --locked -p keyprint-www -p keyprint-sdk --target wasm32-unknown-unknown -- -D warnings
}

test_rust() {
  need_rust
  cargo test --locked --release --workspace
}

test_oracles() {
  need_node
  need_python tests/oracles/requirements.txt
  node --test --test-reporter=spec tests/oracles/fixtures.test.mjs
}

test_browser() {
  build
  node_test tests/browser/*.test.mjs
}

test_slow() {
  build sdk cli
  node_test tests/slow/*.test.mjs
}

test_real() {
  need_data
  build
  node_test tests/real/*.test.mjs
}

run_tests() {
  [ $# -gt 0 ] || set -- lint rust oracles browser
  local stage
  for stage; do
    step "Testing: $stage"
    if [ -f "$stage" ]; then
      node_test "$stage"
    elif declare -F "test_$stage" >/dev/null; then
      "test_$stage"
    else
      fail "'$stage' is neither a test file nor a stage: see ./x help"
    fi
  done
}
