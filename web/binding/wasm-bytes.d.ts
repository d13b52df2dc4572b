/** The engine's wasm module in base64, written by `./build.sh wasm`. */
declare const bytes: string;
export default bytes;
