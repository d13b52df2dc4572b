scene: ../../../scenes/figure-1.json
autoplay: true
duration: 3
speed: 0.5
overlays: bounds names contacts
panels: calls
