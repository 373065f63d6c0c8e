places:
  lane: {size: [3, 3], exits: {west: square}}
