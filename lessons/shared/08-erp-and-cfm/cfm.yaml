scene:
  version: 1
  world: { solver: exact, sleep: false }
  bodies: [{ name: ball, position: [0, 1, 0], mass: 2 }]
  space:
    type: simple
    children:
      - { type: box, size: [1.5, 0.1, 0.6], position: [0, 2.05, 0], color: "#8a94a6" }
      - { name: ball, type: sphere, radius: 0.2, body: ball, color: "#e69f00" }
  joints:
    - { name: rod, type: dball, bodies: [ball, null], anchor: [0, 1, 0], anchor2: [0, 2, 0], erp: 0.2, cfm: 0.18 }
  camera: { position: [0.8, 1.4, 3.3], target: [0, 1.2, 0] }
autoplay: true
duration: 4
nodrag: true
body: ball
sliders:
  - { path: joints.rod.cfm, label: CFM, min: 0.002, max: 0.2, step: 0.002, restart: true }
  - { path: joints.rod.erp, label: ERP, min: 0.1, max: 0.9, step: 0.05, restart: true }
define: |
  const stiffness = get("joints.rod.erp") * 60 / get("joints.rod.cfm");
chart:
  label: Stretch
  unit: m
  range: [0, 0.2]
  lines:
    - { label: simulation, value: 1 - sample.y }
    - { label: mg/k, value: 2 * 9.81 / stiffness, dashed: true }
readings:
  - { label: Stiffness k, value: stiffness, unit: N/m, digits: 0 }
  - { label: Damping c, value: (1 - get("joints.rod.erp")) / get("joints.rod.cfm"), unit: N·s/m, digits: 1 }
check: time >= 3.9 && samples.slice(-30).every(({ y }) => Math.abs(1 - y - 0.1) <= 0.005)
solution: { joints.rod.erp: 0.2, joints.rod.cfm: 0.062 }
