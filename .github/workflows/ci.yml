name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      - name: Install what the next steps need
        run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0  # Package.released builds the examples of the last release
      - name: Install micromamba, which fetches actionlint and libsodium for Windows
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            ${{ env.CCACHE_DIR }}
            build/lint/passes
          key: checks-${{ github.sha }}
          restore-keys: checks-
      # With CI=true a skipped test fails, and those that need third-party data have none here.
      - run: CI=false .ci/run --full

  package:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup && scripts/setup --only dpkg-dev file
      - run: cmake --preset release -DBUILD_SHARED_LIBS=ON -DTICKBACK_BUILD_TESTS=OFF
      - run: cmake --build --preset release --target package
      - uses: actions/upload-artifact@v4
        with:
          name: debian-packages
          path: build/release/*.deb

  # On a machine with nothing else, which shows that the package names all that it needs.
  install:
    needs: package
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: debian-packages
      - run: apt-get update && apt-get install --yes --no-install-recommends ./tickback_*.deb
      - run: tickback lab --duration 5
        working-directory: /tmp

  # NEVER RUN: nobody has built Tickback with MSVC or on a Mac, so expect to mend something. Once a job has passed,
  # remove continue-on-error, turn TICKBACK_WERROR on, and say so in docs/building.md.
  native:
    name: ${{ matrix.name }} (never run)
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: Windows with MSVC, runner: windows-2022, triplet: x64-windows}
          - {name: macOS with Apple's Clang, runner: macos-15, triplet: arm64-osx}
    runs-on: ${{ matrix.runner }}
    continue-on-error: true
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of the maps that are hashed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Give loopback the further addresses that the sockets' tests use
        if: runner.os == 'macOS'
        run: for host in 2 3; do sudo ifconfig lo0 alias "127.0.0.$host"; done
      - name: Install the port, and with it the third-party libraries
        run: >-
          "$VCPKG_INSTALLATION_ROOT/vcpkg" install 'tickback[c]' gtest --overlay-ports=ports --triplet ${{ matrix.triplet }}
      - name: Build every library from the checkout
        run: |
          cmake -S tests/portable -B build/portable -DCMAKE_BUILD_TYPE=Release -DPORTABLE_EVERYTHING=ON -DTICKBACK_WERROR=OFF \
            --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }}
          cmake --build build/portable --config Release --parallel
      - name: Check the pinned hashes, sockets, files and RCON
        run: ctest --test-dir build/portable --build-config Release --output-on-failure
      - name: Build and run a game against the port
        run: |
          cmake -S examples/hello -B build/hello -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE="$GITHUB_WORKSPACE/build/hello" \
            --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }}
          cmake --build build/hello --config Release
          build/hello/hello
