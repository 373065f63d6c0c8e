places:
  mill:
    size: [1, 1]
    exits: {east: field, west: {to: gate, door: wicket}}
    population: [{kind: token, count: 3}]
  field:
    size: [3, 3]
    exits: {east: quay}
