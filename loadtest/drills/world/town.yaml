places:
  market:
    size: [3, 3]
    exits: {east: gate}
    max_occupants: 50
    population: [{kind: window, channel: windows}, scale, ruby, {kind: token, count: 3}]
  gate:
    size: [3, 3]
    exits: {east: mill}
