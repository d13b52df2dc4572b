const ENGLISH = {
  view: "3D view of the program",
  play: "Play",
  pause: "Pause",
  step: "Step",
  restart: "Restart",
  stop: "Stop",
  contacts: "Contacts",
  keys: "Keys for the program",
  keysHint: "Type keys",
  output: "What the program has printed",
  frame: (count: number) => `frame ${count}`,
  ended: (status: number) => (status === 0 ? "The program has ended." : `The program has ended with status ${status}.`),
  crashed: (message: string) => `The program has crashed: ${message}`,
  noGraphics: "The 3D view needs WebGL 2, which this browser lacks or has switched off. The program still runs.",
  noSimd: "This page needs WebAssembly with SIMD. A current Chrome, Edge, Firefox or Safari has it.",
};

const JAPANESE: typeof ENGLISH = {
  view: "プログラムの 3D 表示",
  play: "再生",
  pause: "一時停止",
  step: "コマ送り",
  restart: "最初から",
  stop: "終了",
  contacts: "接触点",
  keys: "プログラムに送るキー",
  keysHint: "キー入力",
  output: "プログラムの出力",
  frame: (count) => `フレーム ${count}`,
  ended: (status) =>
    status === 0 ? "プログラムは終了しました。" : `プログラムは終了コード ${status} で終了しました。`,
  crashed: (message) => `プログラムが異常終了しました: ${message}`,
  noGraphics: "3D 表示には WebGL 2 が必要ですが、このブラウザーでは使えません。プログラムはそのまま実行されます。",
  noSimd: "このページには SIMD 対応の WebAssembly が必要です。最新の Chrome、Edge、Firefox、Safari でお使いください。",
};

export const language = navigator.language.startsWith("ja") ? "ja" : "en";
export const words = language === "ja" ? JAPANESE : ENGLISH;
