places:
  lane: {name: The Lane, exits: {west: square, east: barn}}
  barn: {name: The Barn, exits: {west: lane}, population: [{kind: rat, count: 2}]}
