name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian 13 packages Redis 8.0, which the suite starts by itself.
    container: node:${{ matrix.node }}-trixie
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends redis-server
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: npm test
        env:
          REQUIRE_REDIS: 1
      - run: npm run lint && npm run typecheck
