places:
  quay:
    size: [3, 3]
    exits: {east: cliff}
    max_occupants: 50
    population: [{kind: window, channel: windows}, ruby, {kind: token, count: 3}, goat]
  cliff:
    size: [3, 3]
    exits: {east: {to: cave, door: grille}}
