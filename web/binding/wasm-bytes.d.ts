/** The engine's wasm module, deflated and in base64, written by `./build.sh wasm`. */
declare const bytes: string;
export default bytes;
