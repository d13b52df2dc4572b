/** Text that means something to HTML, C, printf, JSON, a spreadsheet or String.replace, and must stay text. */
export const HOSTILE = [
  "<img src=x onerror=window.hacked=1></script>",
  "=1+1",
  "*/ int main; /*",
  'a "quoted" back\\slash\\',
  "what??/",
  "100%s %n",
  "two\nlines\r\n#error here",
  "<!-- <script>",
  "$& $` &amp; '",
  "箱 \u202e\u2028\0",
];

export const hostileScene = () => ({
  version: 1,
  title: HOSTILE[0],
  description: HOSTILE.slice(0, -1).join(" "),
  bodies: HOSTILE.map((name, i) => ({ name, position: [i, 1, 0] })),
  space: {
    name: `space ${HOSTILE.join("")}`,
    type: "tree",
    children: HOSTILE.map((name) => ({ name, label: name, type: "sphere", radius: 0.3, body: name })),
  },
  joints: [
    { name: HOSTILE.join(""), type: "hinge", bodies: [HOSTILE[1], null], anchor: [1, 2, 0], axis: [0, 0, 1], erp: 0.3 },
  ],
});
