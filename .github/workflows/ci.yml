name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/keyprint
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/tools.sh') }}
      # The public data sets are not in the repository, so this skips the checks that need them, and says so.
      - run: bash .ci/run
