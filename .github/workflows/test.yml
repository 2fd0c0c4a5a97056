name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Ubuntu's browsers are snaps. `--init` reaps the processes that the tests orphan.
    container:
      image: debian:12
      options: --init --shm-size 2g
    steps:
      - name: Install git, which the checkout and some tests need
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git
          git config --system --add safe.directory '*'
      # The whole history, because tests/released runs the first release beside today's program.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: bash .ci/run

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  # Real apps on the runner's own desktop, worked by an executable that is built and signed as a release is.
  macos-desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-26, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      HOTDESK_ATTENDED: "1"
      HOTDESK_UNDER_TEST: ${{ github.workspace }}/dist/hotdesk
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4

      # The image grants Accessibility and Screen Recording to the runner's agent, which answers for every step, but
      # not Automation of both browsers. The agent's path has changed between images, so each program that has
      # Accessibility gets it. The databases can be written because the image has System Integrity Protection off.
      - name: Allow the browsers to be scripted
        run: |
          database="Library/Application Support/com.apple.TCC/TCC.db"
          clients=$(sudo sqlite3 "/$database" "SELECT client FROM access
            WHERE service = 'kTCCServiceAccessibility' AND client_type = 1 AND auth_value = 2")
          echo "$clients"
          while read -r client; do
            for browser in com.apple.Safari com.google.Chrome; do
              grant="INSERT OR REPLACE INTO access (service, client, client_type, auth_value, auth_reason, auth_version,
                indirect_object_identifier_type, indirect_object_identifier)
                VALUES ('kTCCServiceAppleEvents', '$client', 1, 2, 3, 1, 0, '$browser')"
              sudo sqlite3 "/$database" "$grant"
              sudo sqlite3 "$HOME/$database" "$grant"
            done
          done <<<"$clients"

      - name: Skip Chrome's welcome dialog
        run: |
          mkdir -p "$HOME/Library/Application Support/Google/Chrome"
          touch "$HOME/Library/Application Support/Google/Chrome/First Run"

      # A named target never falls back to Deno 1. The identity "-" signs ad hoc, with the hardened runtime.
      - name: Build and sign
        id: build
        run: |
          source scripts/prerequisites.sh
          need_deno
          dirname "$(command -v deno)" >>"$GITHUB_PATH"
          deno task package --target "$TARGET" --sign -
          tar -xzf dist/hotdesk-*.tar.gz -C dist --strip-components 1
          dist/hotdesk --version | grep "(Deno 2"

      - name: Self-test
        timeout-minutes: 15
        run: dist/hotdesk doctor --self-test

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        with:
          name: self-test-${{ matrix.runner }}
          path: hotdesk-self-test.json
          if-no-files-found: error

      - name: Demo
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 10
        run: dist/hotdesk demo

      - name: The contract in Safari, Chrome and TextEdit, and a hot FFI loop
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 25
        run: deno task test:mac
