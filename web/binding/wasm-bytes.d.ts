/** The engine's wasm module, cut into streams, deflated and in base64. tools/embed-wasm.mjs writes both of these. */
export declare const packed: string;
/** The small module, in base64, that puts the streams together again. */
export declare const unpacker: string;
