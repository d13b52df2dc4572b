scene:
  version: 1
  world: { solver: exact, timestep: 0.004, sleep: false }
  surface: { bounce: 0.8, bounce_vel: 30000000000 }
  bodies: [{ name: ball, position: [0, 2.4, 0] }]
  space:
    type: simple
    children:
      - { name: ball, type: sphere, radius: 0.4, body: ball, color: "#e69f00" }
      - { name: floor, type: box, size: [6, 0.2, 4], position: [0, -0.1, 0] }
  camera: { position: [2, 2.4, 6.4], target: [0, 1.4, 0] }
autoplay: true
duration: 3
nodrag: true
body: ball
sliders:
  - path: surface.bounce_vel
    label: bounce_vel
    restart: true
    options:
      [
        { label: "left over: 3e10", value: 30000000000 },
        { label: "left over: 5.5", value: 5.5 },
        { label: 0.2 m/s, value: 0.2 },
      ]
define: |
  const rebounds = samples.filter(({ y }, i) => y > 0.5 && y > samples[i - 1]?.y && y >= samples[i + 1]?.y).length;
chart:
  label: Height
  unit: m
  range: [0, 2.4]
  lines: [{ label: simulation, value: sample.y }]
readings:
  - { label: Rebounds, value: rebounds, digits: 0 }
check: rebounds >= 3
solution: { surface.bounce_vel: 0.2 }
