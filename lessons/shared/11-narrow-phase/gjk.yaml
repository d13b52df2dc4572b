scene:
  version: 1
  # dWorldStep tests a pair once in a step, so the contacts are those of the poses on show.
  world: { gravity: [0, 0, 0], solver: exact, sleep: false }
  bodies:
    - { name: gem, position: [-0.5, 0, 0] }
    - { name: rock, position: [0.3, 0.45, 0.35], quaternion: [0.2, 0.3, 0.1, 0.9] }
  space:
    type: simple
    children:
      - name: gem
        type: convex
        body: gem
        points: [[0.9, 0, 0], [-0.9, 0, 0], [0, 0.9, 0], [0, -0.9, 0], [0, 0, 0.9], [0, 0, -0.9]]
      - name: rock
        type: convex
        body: rock
        color: "#e69f00"
        points: [[0.5, 0.5, 0.5], [-0.5, -0.5, 0.5], [-0.5, 0.5, -0.5], [0.5, -0.5, -0.5], [0, 0.7, 0], [-0.6, 0, 0]]
  camera: { position: [0.8, 1.8, 5.6], target: [0, 0.1, 0] }
controls: reset fullscreen playground
overlays: seeThrough
panels: narrow why
pair: gem, rock
sliders:
  - { path: bodies.rock.position.x, label: Orange hull along X, min: -0.3, max: 0.5, step: 0.05 }
