places:
  quay:
    size: [3, 3]
    exits: {east: cliff}
    max_occupants: 50
    population: [{kind: window, channel: windows}, oar, pearl, {kind: token, count: 3}]
  cliff:
    size: [3, 3]
    exits: {east: market}
