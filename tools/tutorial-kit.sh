#!/usr/bin/env bash
# Fills dist/kit with all that "nestbox build" needs beside Emscripten. The wasm objects must have been built.
set -euo pipefail
cd "$(dirname "$0")/.."
kit=dist/kit
engine=build/wasm/kit.o

if [ ! "$engine" -nt build/wasm/nestbox.wasm ]; then
  # shellcheck disable=SC2046
  ./build.sh emcc -r $(grep '^build/wasm/c/src/.*\.o$' build/wasm/link.txt) -o "$engine"
fi
rm -rf $kit
mkdir -p $kit
cp -R c/include $kit/include
cp c/tutorial/texturepath.h $kit/include
cp c/tutorial/host.c c/tutorial/imports.js build.sh $kit
cp "$engine" $kit/nestbox.o
npx vite build --config vite.tutorial.config.ts --logLevel warn
