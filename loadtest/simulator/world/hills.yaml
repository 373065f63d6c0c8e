places:
  cave:
    size: [1, 1]
    exits: {east: pass, west: {to: cliff, door: grille}}
    population: [{kind: token, count: 3}]
  pass:
    size: [3, 3]
    exits: {east: market}
