places:
  mill:
    size: [3, 3]
    exits: {east: field}
    max_occupants: 50
    population: [{kind: window, channel: windows}, sieve, opal, {kind: token, count: 3}]
  field:
    size: [3, 3]
    exits: {east: quay}
