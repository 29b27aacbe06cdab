#!/usr/bin/env bash
# The project's tasks. Each installs the tools it lacks into a cache outside the checkout.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'TEXT'
Usage: ./x TASK

  serve [PORT]         build the site and serve it on loopback
  build [PART...]      build sdk (sdk/dist), site (dist) and cli (target/release/keyprint)
  test [STAGE|FILE...] run the stages lint, rust, oracles and browser, or the test files named;
                       slow (installs, kills) and real (KEYPRINT_DATA) run only when named
  accuracy [ARG...]    print the accuracy tables; reads KEYPRINT_DATA
  train [ARG...]       rebuild the shipped models; reads KEYPRINT_DATA
  bench [NAME...]      time and size Keyprint beside its peers

QUICK=1 builds WebAssembly without link-time optimisation and wasm-opt.
TEXT
}

task=${1:-help}
shift || true
. scripts/tools.sh
. scripts/build.sh

case $task in
  serve)
    build sdk site
    exec node scripts/serve.mjs "$@"
    ;;
  build) build "$@" ;;
  test)
    . scripts/test.sh
    run_tests "$@"
    ;;
  accuracy)
    need_data
    build cli
    exec "$KEYPRINT" accuracy "$@"
    ;;
  train)
    need_data
    build cli
    exec scripts/train "$@"
    ;;
  bench)
    . scripts/bench.sh
    run_benches "$@"
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    fail "there is no task called '$task'"
    ;;
esac
