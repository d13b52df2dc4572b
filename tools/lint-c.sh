#!/usr/bin/env bash
# Runs clang-format or clang-tidy (the argument: format or tidy) on every C file, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

c_files() { find c tests examples lessons -type f "$@" 2>/dev/null | LC_ALL=C sort || true; }

case $1 in
format) c_files \( -name '*.c' -o -name '*.h' \) | xargs clang-format --dry-run --Werror ;;
tidy)
  c_files -name '*.c' | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} \
    clang-tidy --quiet --warnings-as-errors='*' {} -- -std=c17 -Ic/include -Ic/src -Itests/c 2> >(grep -v 'generated\.$' >&2)
  ;;
esac
