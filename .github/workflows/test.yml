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
    # scripts/get-server needs Debian. It unpacks Redis 8.0, which the suite starts by itself.
    container: node:${{ matrix.node }}-trixie
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: scripts/get-server redis-8.0 /tmp/redis
      - run: npm test
        env:
          REDIS_SERVER: /tmp/redis/bin/redis-server
          REQUIRE_REDIS: 1
      - run: npm run lint && npm run typecheck
