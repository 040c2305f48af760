name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: python:3.12-bookworm
      # Some tests mount a small disk to fill it, and need a first process that reaps orphans.
      options: --init --privileged --shm-size 1g
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Test against PostgreSQL in a container
        # Without CI, a test whose outside program is missing is skipped. The other job has them all.
        run: docker info && env -u CI make test
      - name: Start the compose file
        env:
          POSTGRES_PASSWORD: only-for-this-job
        run: |
          docker compose up --build --detach
          curl --fail --retry 30 --retry-all-errors --retry-delay 2 http://127.0.0.1:8750/healthz
          docker compose exec -T server bead-vault doctor
