name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 && rustup default 1.95.0
      - name: Check that the tag is the crate's version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo test --locked
      - run: cargo build --locked --release --bin oncepress
      - run: tar -czf oncepress-linux-x86_64.tar.gz LICENSE -C target/release oncepress
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" oncepress-linux-x86_64.tar.gz --repo "$GITHUB_REPOSITORY" --notes-file CHANGELOG.md
