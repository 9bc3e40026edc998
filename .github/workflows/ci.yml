name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        node: ["20.19", "22", "24"]
    steps:
      - uses: actions/checkout@v4
      - name: Install the Node that Pi runs on
        uses: actions/setup-node@v4
        with:
          node-version: "22"
      - run: echo "PO_HOSTS_NODE=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install micromamba, which installs Ollama and the Windows build of Node
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: echo "${{ runner.temp }}/bin" >> "$GITHUB_PATH"
      - name: Let the host tests make their own network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  # The host tests and Wine need Linux, so these run the rest.
  other-systems:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        node: ["20.19", "24"]
    env:
      NX_DEFAULT_OUTPUT_STYLE: static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --include=dev --ignore-scripts --no-audit --no-fund
      - run: npm start
      - if: runner.os == 'macOS'
        run: npm test
      # The acceptance tests need sh and signals. test:windows takes their place.
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - if: runner.os == 'Windows'
        run: npx nx run-many -t test --exclude "@po-profiles/acceptance"
