scene:
  version: 1
  bodies:
    - { name: Body2, position: [-0.7, 1, -0.5], kinematic: true }
    - { name: Body3, position: [-0.6, 0.55, 0.5], kinematic: true }
    - { name: Body4, position: [0.65, 0.95, -0.45], kinematic: true }
    - { name: Body5, position: [0.85, 0.6, 0.35], kinematic: true }
  # Every step collides the outermost space. This one has a single member, so only the chosen call finds pairs.
  space:
    name: World
    type: simple
    color: "#8a94a6"
    children:
      - name: Space1
        type: simple
        color: "#56b4e9"
        children:
          - { name: Geom1, type: box, size: [4, 0.6, 2.6], position: [0, 0, 0], color: "#56b4e9" }
          - name: Space2
            type: simple
            color: "#e69f00"
            children:
              - { name: Geom2, type: sphere, radius: 0.8, body: Body2, color: "#e69f00" }
              - { name: Geom3, type: box, size: [1.4, 0.7, 1.1], body: Body3, color: "#e69f00" }
          - name: Space3
            type: simple
            color: "#009e73"
            children:
              - { name: Geom4, type: box, size: [1.5, 1.5, 1.1], body: Body4, color: "#009e73" }
              - {
                  name: Geom5,
                  type: capsule,
                  radius: 0.35,
                  length: 1.2,
                  body: Body5,
                  quaternion: [0, 1, 0, 1],
                  color: "#009e73",
                }
  parameters: [{ name: first, value: 1, max: 4, step: 1 }, { name: second, value: 0, max: 4, step: 1 }]
  script: |
    const choices = () => [null, sim.space("Space1"), sim.space("Space2"), sim.space("Space3"), sim.geom("Geom1")];
    function near() {}
    function step() {
      const [first, second] = [choices()[params.first], choices()[params.second]];
      if (second) first.collide2(second, near);
      else if (first.isSpace) first.collide(near);
    }
  camera: { position: [1, 3.6, 6], target: [0, 0.6, 0] }
controls: fullscreen playground
overlays: names
panels: pairs
sliders:
  - path: parameters.first
    label: First argument
    options:
      [
        { label: Space1, value: 1 },
        { label: Space2, value: 2 },
        { label: Space3, value: 3 },
        { label: Geom1, value: 4 },
      ]
  - path: parameters.second
    label: Second argument
    options:
      [{ label: none, value: 0 }, { label: Space2, value: 2 }, { label: Space3, value: 3 }, { label: Geom1, value: 4 }]
define: |
  const names = ["", "Space1", "Space2", "Space3", "Geom1"];
  const [first, second] = [names[get("parameters.first")], names[get("parameters.second")]];
  const pairs = inspect().pairs.map((pair) => pair.join("–")).sort();
readings:
  - label: The call
    value: 'second ? `dSpaceCollide2(${first}, ${second})` : first === "Geom1" ? "–" : `dSpaceCollide(${first})`'
  - { label: Calls of the callback, value: pairs.length, digits: 0 }
check: pairs.join(" ") === "Geom4–Geom2 Geom4–Geom3 Geom5–Geom2 Geom5–Geom3"
solution: { parameters.first: 3, parameters.second: 2 }
