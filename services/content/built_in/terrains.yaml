# The terrains that every world has. A world can retune them, and add its own.
terrains:
  floor: {}
  wall:
    speed: 0
    passes: {others: 0, sound: 0.05, infrasound: 0.5, magnetic: 0.5, telepathy: 0.5}
  glass:
    speed: 0
    passes: {others: 0, sound: 0.1, infrasound: 0.5, magnetic: 0.5, telepathy: 0.5,
             light: 1, invisible: 1, ultraviolet: 0.5}
  water:
    speed: 0
  thicket:
    speed: 0.5
    passes: {light: 0.2, infrared: 0.2, ultraviolet: 0.2, invisible: 0.2}
