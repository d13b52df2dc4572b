#!/usr/bin/env bash
# Usage: functions.sh ODE_INCLUDE_DIR LIBRARY
# Every function of ODE's main headers must link, unless docs/ode.md lists it as missing or without effect, and those
# must be under 5% of them.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
library=$2
if [ ! -f "$1/ode/odecpp.h" ]; then
  echo "Skipped: ODE (libode-dev) is not installed."
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C

(cd "$1/ode" && cat objects.h collision*.h mass.h rotation.h odemath.h odeinit.h error.h memory.h) | tr '\r\n\t' '   ' |
  grep -oE '(ODE_API|ODE_PURE_INLINE) [A-Za-z0-9_ *]*\(' | sed -E 's/ *\($//; s/.*[ *]//' | sort -u >"$work/all"
sed -n '/^## Functions/,/^## [^F]/p' "$root/docs/ode.md" | grep '^|' | grep -oE '`_?d[A-Za-z0-9]+`' | tr -d '`' |
  sort -u >"$work/excepted"
comm -23 "$work/all" "$work/excepted" >"$work/working"

{
  echo '#include <ode/ode.h>'
  echo 'void (*volatile functions[])(void) = {'
  sed 's/.*/(void (*)(void))&,/' "$work/working"
  echo '};'
  echo 'int main(void) { return !functions[0]; }'
} >"$work/all.c"
# shellcheck disable=SC2086
"${CC:-cc}" -I "$root/c/include" "$work/all.c" "$library" ${LDFLAGS:-} -lm -lpthread -o "$work/linked"
"$work/linked"

all=$(($(wc -l <"$work/all"))) working=$(($(wc -l <"$work/working")))
echo "$working of $all functions"
[ "$all" -gt 500 ] && [ $((100 * working)) -ge $((95 * all)) ]
