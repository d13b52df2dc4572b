scene:
  version: 1
  world: { gravity: [0, 0, 0], sleep: false }
  space:
    name: space
    type: hash
    levels: [4, 4]
    children:
      - name: balls
        type: repeat
        count: [14, 1, 14]
        spacing: [1, 1, 1]
        position: [0, 0.5, 0]
        jitter: [0.15, 0.15, 0.15]
        geoms: [{ type: sphere, radius: 0.3, color: "#e69f00" }]
  camera: { position: [7, 17, 17], target: [0, 0, 0] }
controls: fullscreen playground
nodrag: true
overlays: cells
panels: spaces
sliders:
  - path: spaces.space.levels
    label: Width of a cell
    options:
      - { label: 0.125 m, value: [-3, -3] }
      - { label: 0.25 m, value: [-2, -2] }
      - { label: 1 m, value: [0, 0] }
      - { label: 2 m, value: [1, 1] }
      - { label: 4 m, value: [2, 2] }
      - { label: 16 m, value: [4, 4] }
define: |
  const { tests } = inspect().spaces[0];
readings:
  - { label: "Hash tests, as a share of all pairs", value: 100 * tests.hash / tests.simple, unit: "%", digits: 1 }
check: tests.hash < 0.04 * tests.simple
solution: { spaces.space.levels: [0, 0] }
