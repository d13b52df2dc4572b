#!/usr/bin/env bash
# Builds Nestbox, installing the npm packages and Emscripten when a target needs them.
set -euo pipefail

ROOT=$(cd "$(dirname "$0")" && pwd)
EMSCRIPTEN_VERSION=3.1.58
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/nestbox
JOBS=${NESTBOX_JOBS:-$(getconf _NPROCESSORS_ONLN)}
WASM_CFLAGS="-std=c17 -msimd128 -matomics -mbulk-memory -mnontrapping-fptoint -ffp-contract=off -fno-math-errno \
-fno-slp-vectorize -fno-vectorize \
-Wall -Wextra -Werror -Ic/include -Ic/src"
WASM_LDFLAGS="-O3 -msimd128 -mbulk-memory -mnontrapping-fptoint --no-entry -sSTANDALONE_WASM -sIMPORTED_MEMORY \
-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sINITIAL_MEMORY=4MB -sSTACK_SIZE=1MB -sABORTING_MALLOC=0 -sFILESYSTEM=0 \
-sMALLOC=emmalloc -Wl,--wrap=emscripten_resize_heap"

# What runs in every step is optimised for speed, and the rest for size.
WASM_HOT='^c/src/(narrow/(boxes|clip|cloud|collide|convex|convexes|epa|gjk|nearest|plane|round|surface)|'\
'solver/(cholesky|colouring|contact_batches|joint_batches|flight|newton|solver_bodies|wide.*)|space/(collide|hash|repair|tree)|'\
'collision/(measure|pass|touch|walk)|shape/(shape|mesh_tree)|world/(cache|contact_joints|finish|islands|renew|reports)|'\
'stepping/(outcome|problems|straying)|base/(sort|team|trace)|geom/(collide|geom)|joint/group)\.c$'

usage() {
  cat <<'TEXT'
Usage: ./build.sh TARGET

  native       build/native/libnestbox.a (needs only a C compiler and CMake)
  sanitize     the C tests in build/sanitize, under ASan and UBSan
  fuzz         the libFuzzer targets in build/fuzz (needs clang and its sanitizer runtimes)
  coverage     runs the C tests, and prints the share of the lines of c/ that they reach (needs gcov)
  races        runs the C tests of threads under ThreadSanitizer
  wasm         build/wasm/nestbox.wasm
  library      dist/index.js with its types
  all          the library and the site in dist/site
  packages     the npm packages, if they are missing or out of date
  which-clang  prints the clang that the fuzzers are built with
  emcc ARGS    runs the Emscripten compiler that the wasm build uses
TEXT
}

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

emcc_is_new_enough() {
  local version
  has emcc || return 1
  version=$(emcc -dumpversion 2>/dev/null) || return 1
  [ "$(printf '%s\n' "$EMSCRIPTEN_VERSION" "${version%%-*}" | sort -V | head -n 1)" = "$EMSCRIPTEN_VERSION" ]
}

# Puts a usable emcc on the PATH. Messages go to stderr, so that `./build.sh emcc` prints only what emcc does.
find_emscripten() {
  local prefix=$CACHE/emscripten-$EMSCRIPTEN_VERSION tool
  emcc_is_new_enough && return
  if [ ! -x "$prefix/bin/emcc" ]; then
    for tool in micromamba mamba conda; do
      has "$tool" || continue
      echo "Installing Emscripten $EMSCRIPTEN_VERSION into $prefix with $tool" >&2
      "$tool" create -q -y -p "$prefix" -c conda-forge "emscripten=$EMSCRIPTEN_VERSION" >&2
      break
    done
  fi
  if [ -x "$prefix/bin/emcc" ]; then
    export PATH=$prefix/bin:$PATH
  elif has emsdk; then
    echo "Installing Emscripten $EMSCRIPTEN_VERSION with emsdk" >&2
    emsdk install "$EMSCRIPTEN_VERSION" >&2
    emsdk activate "$EMSCRIPTEN_VERSION" >&2
    PATH=$(dirname "$(command -v emsdk)")/upstream/emscripten:$PATH
    export PATH
  else
    fail "the wasm build needs Emscripten $EMSCRIPTEN_VERSION or newer. Put emcc on the PATH, or install one of" \
      "micromamba, mamba, conda or emsdk and run this again."
  fi
}

find_clang() {
  command -v "${CLANG:-clang}" || compgen -c clang- | grep -E '^clang-[0-9]+$' | sort -V | tail -n 1 | grep . ||
    fail "this needs clang. Install it, or name it in CLANG."
}

install_packages() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --no-audit --no-fund
}

# True when the object is missing, or older than the flags or any file that the compiler read for it.
is_stale() {
  local object=$1 input
  [ -f "$object" ] && [ -f "$object.d" ] || return 0
  for input in build/wasm/flags.txt $(sed -e 's/^[^:]*://' -e 's/\\$//' "$object.d"); do
    if [ ! -e "$input" ] || [ "$input" -nt "$object" ]; then return 0; fi
  done
  return 1
}

build_wasm() {
  install_packages
  local out=build/wasm source object level objects=() stale=()
  local flags="$WASM_CFLAGS $WASM_HOT $WASM_LDFLAGS"
  mkdir -p $out
  [ "$flags" = "$(cat $out/flags.txt 2>/dev/null)" ] || echo "$flags" >$out/flags.txt
  while read -r source; do
    object=$out/${source%.c}.o
    objects+=("$object")
    if is_stale "$object"; then
      mkdir -p "$(dirname "$object")"
      [[ $source =~ $WASM_HOT ]] && level=-O2 || level=-Os
      stale+=("$level -MF $object.d -o $object $source")
    fi
  done < <(find c/src c/wasm -name '*.c' | LC_ALL=C sort)

  # The binding's declaration of the module is the list of what to export.
  local link
  link=$(printf '%s\n' "${objects[@]}"; node tools/wasm-exports.mjs)
  if [ ${#stale[@]} -eq 0 ] && [ $out/bytes.js -nt tools/embed-wasm.mjs ] &&
    [ $out/bytes.js -nt c/unpack/interleave.c ] && [ "$link" = "$(cat $out/link.txt 2>/dev/null)" ]; then return; fi

  rm -f $out/bytes.js
  (
    find_emscripten
    if [ ${#stale[@]} -gt 0 ]; then
      echo "Compiling ${#stale[@]} C files to wasm"
      # shellcheck disable=SC2086
      printf '%s\n' "${stale[@]}" | xargs -P "$JOBS" -L 1 emcc $WASM_CFLAGS -MMD -c
    fi
    echo "$link" >$out/link.txt
    # shellcheck disable=SC2086
    emcc $WASM_LDFLAGS ${NESTBOX_WASM_LDFLAGS:-} @$out/link.txt -o $out/nestbox.wasm
    emcc -Os --no-entry -sSTANDALONE_WASM -sINITIAL_MEMORY=4MB -sSTACK_SIZE=1KB -Wall -Wextra -Werror \
      -Wl,--export=nbwInterleave c/unpack/interleave.c -o $out/unpack.wasm
  )
  node tools/embed-wasm.mjs $out/nestbox.wasm $out/unpack.wasm $out/bytes.js
}

build_library() {
  [[ ${NESTBOX_SITE:-https://} =~ ^https?:// ]] || fail "NESTBOX_SITE is $NESTBOX_SITE, but must start with https:// or http://"
  build_wasm
  npx vite build --config vite.library.config.ts --logLevel warn
  npx tsc -p tsconfig.library.json
  tools/tutorial-kit.sh
  node tools/scene-schema.mjs
  node tools/report-size.mjs
}

target=${1:-}
if [ "$target" = emcc ]; then
  shift
  find_emscripten
  exec emcc "$@"
fi

cd "$ROOT"
case $target in
native)
  cmake -S c -B build/native -DCMAKE_BUILD_TYPE=Release
  cmake --build build/native --parallel "$JOBS"
  ;;
sanitize)
  cmake -S c -B build/sanitize -DNESTBOX_TESTS=ON -DNESTBOX_SANITIZE=ON
  cmake --build build/sanitize --parallel "$JOBS"
  ;;
fuzz)
  cmake -S c -B build/fuzz -DCMAKE_C_COMPILER="$(find_clang)" -DNESTBOX_FUZZ=ON -DNESTBOX_SANITIZE=ON
  cmake --build build/fuzz --parallel "$JOBS"
  ;;
coverage)
  cmake -S c -B build/coverage -DNESTBOX_TESTS=ON -DNESTBOX_COVERAGE=ON
  cmake --build build/coverage --parallel "$JOBS"
  find build/coverage -name '*.gcda' -delete
  ctest --test-dir build/coverage --exclude-regex example --output-on-failure --parallel "$JOBS"
  node tools/coverage.mjs
  ;;
races)
  cmake -S c -B build/races -DNESTBOX_TESTS=ON -DCMAKE_C_FLAGS="-O1 -g -fsanitize=thread"
  cmake --build build/races --target test_replay --parallel "$JOBS"
  build/races/test_replay
  ;;
wasm) build_wasm ;;
library) build_library ;;
all)
  build_library
  npx vite build --logLevel warn
  node tools/reference/build.mjs
  ;;
packages) install_packages ;;
which-clang) find_clang ;;
*)
  usage >&2
  exit 2
  ;;
esac
