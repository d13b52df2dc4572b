scene:
  version: 1
  world: { timestep: 0.004, sleep: false }
  surface: { bounce: 0.8 }
  bodies: [{ name: ball, position: [0, 2.75, 0] }]
  space:
    type: simple
    children:
      - { name: floor, type: box, size: [5, 0.2, 3], position: [0, -0.1, 0] }
      - { name: ball, type: sphere, radius: 0.25, body: ball, color: "#e69f00" }
      - { name: mark, type: box, size: [0.8, 0.02, 0.5], position: [0.8, 0.9, 0], color: "#009e73", label: 0.9 m }
  camera: { position: [1, 1.9, 5.4], target: [0, 1.35, 0] }
autoplay: true
duration: 4
nodrag: true
body: ball
sliders:
  - { path: surface.bounce, label: bounce, min: 0, max: 1, step: 0.01, restart: true }
define: |
  const [g, drop, e] = [9.81, 2.5, get("surface.bounce")];
  const landing = Math.sqrt(2 * drop / g);
  // Each flight starts at e times the speed of the last.
  function predicted(t) {
    if (t < landing) return drop - g * t * t / 2;
    t -= landing;
    for (let v = e * g * landing; v > 0.05; v *= e) {
      if (t < 2 * v / g) return v * t - g * t * t / 2;
      t -= 2 * v / g;
    }
    return 0;
  }
  const top = samples.find((sample, i) => sample.time > landing + 0.02 && sample.y > samples[i + 1]?.y);
  const peak = top ? top.y - 0.25 : NaN;
chart:
  label: Height above the floor
  unit: m
  range: [0, 2.5]
  lines:
    - { label: simulation, value: sample.y - 0.25 }
    - { label: formula, value: predicted(sample.time), dashed: true }
readings:
  - { label: First rebound, value: peak, unit: m }
  - { label: e²h, value: e * e * drop, unit: m }
check: Math.abs(peak - 0.9) <= 0.05
solution: { surface.bounce: 0.6 }
