scene:
  version: 1
  world: { sleep: false }
  surface: { bounce: 0.7 }
  space:
    name: space
    type: hash
    children:
      - { name: floor, type: plane }
      - name: balls
        type: repeat
        count: [10, 1, 10]
        spacing: [1.2, 1.2, 1.2]
        position: [0, 1.5, 0]
        jitter: [0.25, 0.25, 0.25]
        geoms: [{ type: sphere, radius: 0.3, color: "#e69f00" }]
  camera: { position: [9, 13, 17], target: [0, 1.5, 0] }
autoplay: true
duration: 4
overlays: cells
panels: spaces
sliders:
  - { path: spaces.space.type, label: Kind of space, options: [simple, hash, quadtree, tree] }
  - path: repeats.balls.count
    label: Balls
    options:
      - { label: "9", value: [3, 1, 3] }
      - { label: "100", value: [10, 1, 10] }
      - { label: "361", value: [19, 1, 19] }
      - { label: 360 in a tower, value: [6, 10, 6] }
