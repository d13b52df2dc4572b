export type Language = "en" | "ja";

/** Each text in English and in Japanese. `{name}` is filled in, and `{count|one|many}` picks by a number. */
const TEXTS = {
  scene: ["Physics scene", "物理シミュレーション"],
  keys: [
    "Space plays or pauses. Period and comma step. Arrows turn the camera, plus and minus zoom, and Home starts again.",
    "スペースキーで再生と一時停止、ピリオドとカンマでコマ送り、矢印キーで視点の回転、プラスとマイナスで拡大縮小、Home で最初に戻ります。",
  ],
  wheel: ["Hold Ctrl or ⌘ and scroll to zoom", "Ctrl または ⌘ を押しながらスクロールで拡大縮小"],
  loading: ["Loading…", "読み込み中…"],
  play: ["Play", "再生"],
  pause: ["Pause", "一時停止"],
  step: ["Step", "1 ステップ進む"],
  reset: ["Start again", "最初に戻る"],
  timeline: ["Timeline", "タイムライン"],
  speed: ["Speed", "再生速度"],
  fullscreen: ["Full screen", "全画面表示"],
  playground: ["Open in playground", "プレイグラウンドで開く"],
  position: ["Step {step}, {time} s", "ステップ {step}、{time} 秒"],
  paused: ["Paused at {time} s", "{time} 秒で一時停止"],
  playing: ["Playing", "再生中"],
  dismiss: ["Dismiss", "閉じる"],

  failed: ["This scene cannot be shown", "このシーンを表示できません"],
  noScene: [
    'Give it a src, or a child <script type="application/json">.',
    'src 属性か、子要素の <script type="application/json"> でシーンを指定してください。',
  ],
  noLink: [
    "The address names no scene. Add ?scene=NAME, ?src=URL or the fragment of a playground link.",
    "アドレスにシーンの指定がありません。?scene=名前、?src=URL、またはプレイグラウンドのリンクの # 以降を付けてください。",
  ],
  noSimd: [
    "It needs WebAssembly with SIMD: Chrome 91, Firefox 113, Safari 16.4 or newer.",
    "SIMD 対応の WebAssembly が必要です（Chrome 91、Firefox 113、Safari 16.4 以降）。",
  ],
  wasmForbidden: [
    "This page's content security policy forbids WebAssembly. Add 'wasm-unsafe-eval' to its script-src.",
    "このページのコンテンツセキュリティポリシーが WebAssembly を禁止しています。script-src に 'wasm-unsafe-eval' を追加してください。",
  ],
  missing: [
    "This browser has no WebGL 2, so the scene runs without a picture.",
    "このブラウザーでは WebGL 2 を使えないため、シーンは描画なしで動きます。",
  ],
  lost: [
    "The graphics were lost. Waiting for the browser to restore them.",
    "グラフィックスが失われました。ブラウザーによる復旧を待っています。",
  ],
  stopped: [
    "{name} was stopped, because its motion was no longer finite.",
    "{name} の運動が有限でなくなったため、停止しました。",
  ],
  scriptHung: [
    "The scene's script did not return, so the scene runs without it.",
    "シーンのスクリプトが応答しないため、スクリプトなしで実行します。",
  ],
  scriptOff: ["The scene runs without its script: {message}", "スクリプトなしで実行します: {message}"],
  crash: [
    "The simulation stopped ({message}) and was started again.",
    "シミュレーションが停止したため（{message}）、最初からやり直しました。",
  ],
  capped: ["Work cap reached: raise world.maxWork", "計算量の上限に到達: world.maxWork を上げてください"],
  slow: ["Slower than real time", "実時間より遅く実行中"],

  "panel.tree": ["Spaces and geoms", "スペースとジオム"],
  "panel.calls": ["Calls in this step", "このステップの呼び出し"],
  "panel.pairs": ["Pairs given to the callback", "コールバックに届く組"],
  "panel.contacts": ["Contacts", "接触点"],
  "panel.narrow": ["Inside dCollide", "dCollide の内部"],
  "panel.spaces": ["Bounds tests needed", "必要な境界判定の回数"],
  "panel.why": ["Do they collide?", "この 2 つは衝突するか"],
  "panel.plot": ["Plot", "グラフ"],
  none: ["None", "なし"],
  more: ["and {count} more", "ほか {count} 件"],
  pauseFirst: [
    "This scene is large. Pause to look inside a step.",
    "大きなシーンです。一時停止するとステップの中を見られます。",
  ],
  duplicates: ["Contacts made twice: {a} and {b}", "接触の二重生成: {a} と {b}"],
  missed: ["Overlap missed: {a} and {b}", "重なりの見落とし: {a} と {b}"],
  noInterior: ["interior off", "内部判定なし"],
  static: ["static", "静止"],
  members: ["{count} {count|member|members}", "メンバー {count} 個"],
  inUse: ["in use", "使用中"],
  pairCount: ["{count} {count|pair|pairs}", "{count} 組"],
  contactCount: ["{count} {count|contact|contacts}", "接触点 {count} 個"],
  jointCount: ["{count} {count|joint|joints}", "ジョイント {count} 個"],
  skipped: ["skipped", "省略"],
  twice: ["again", "二重"],
  sweep: ["sweep", "スイープ"],
  swept: ["they meet {percent}% of the way", "{percent}% の位置で接触"],
  force: ["force", "力"],
  sensed: ["sensed", "検知のみ"],

  "narrow.axis": ["Axis", "軸"],
  "narrow.chosen": ["Chosen axis", "採用した軸"],
  "narrow.face1": ["face of g1", "g1 の面"],
  "narrow.face2": ["face of g2", "g2 の面"],
  "narrow.edges": ["two edges", "辺と辺"],
  "narrow.cached": ["last step's", "前ステップのもの"],
  "narrow.other": ["between nearest points", "最近点どうし"],
  "narrow.gap": ["gap {distance}", "すき間 {distance}"],
  "narrow.overlap": ["overlap {distance}", "重なり {distance}"],
  "narrow.simplex": ["GJK simplex", "GJK の単体"],
  "narrow.corners": ["{count} {count|corner|corners}", "頂点 {count} 個"],
  "narrow.origin": ["origin", "原点"],
  "narrow.reference": ["Reference face", "基準面"],
  "narrow.incident": ["Incident face", "相手の面"],
  "narrow.clipped": ["Clipped face", "切り取った面"],
  "narrow.edgeCount": ["{count} {count|edge|edges}", "辺 {count} 本"],
  "narrow.points": ["Candidate points", "候補点"],
  "narrow.kept": ["{kept} of {count} kept", "{count} 個中 {kept} 個を採用"],
  "narrow.result": ["Result", "結果"],

  "reason.notInHierarchy": ["No: one is not in the hierarchy.", "しません。一方が階層にありません。"],
  "reason.sameBody": ["No: they are on the same body.", "しません。同じボディに付いています。"],
  "reason.disabled": ["No: one is disabled.", "しません。一方が無効です。"],
  "reason.bits": ["No: their bits filter them out.", "しません。ビットで除外されています。"],
  "reason.interiorNotVisited": [
    "No: the interior of their space is never visited.",
    "しません。スペースの内部を調べていません。",
  ],
  "reason.jointed": ["No: a joint connects them.", "しません。ジョイントでつながっています。"],
  "reason.bothStatic": ["No: both are static.", "しません。どちらも静止物です。"],
  "reason.boundsApart": ["Not now: their bounds are apart.", "今はしません。境界が離れています。"],
  "reason.shapesApart": [
    "Not now: the bounds overlap, but the shapes do not.",
    "今はしません。境界は重なっていますが、形状は離れています。",
  ],
  "reason.asleep": ["They touch, and are asleep.", "接触したままスリープしています。"],
  "reason.sensor": ["They touch, but a sensor pushes nothing.", "触れていますが、センサーは何も押しません。"],
  "reason.touching": ["Yes: they touch.", "します。接触しています。"],

  "series.kinetic": ["kinetic", "運動"],
  "series.potential": ["potential", "位置"],
  "series.total": ["total", "合計"],
  "series.speed": ["speed", "速さ"],
  "series.normal": ["normal", "垂直抗力"],
  "series.friction": ["friction", "摩擦力"],
  "plot.energy": ["Energy", "エネルギー"],
  "plot.momentum": ["Momentum", "運動量"],
  "plot.position": ["Position", "位置"],
  "plot.speed": ["Speed", "速さ"],
  "plot.force": ["Contact force", "接触力"],
} satisfies Record<string, [string, string]>;

export type Key = keyof typeof TEXTS;
export type Translate = (key: Key, values?: Record<string, string | number>) => string;

export const translator =
  (language: Language): Translate =>
  (key, values = {}) =>
    TEXTS[key][language === "ja" ? 1 : 0].replace(/\{(\w+)(?:\|(\w+)\|(\w+))?\}/g, (_, name, one, many) =>
      one ? (values[name] === 1 ? one : many) : String(values[name]),
    );
