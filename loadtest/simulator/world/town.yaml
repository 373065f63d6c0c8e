places:
  market:
    size: [3, 3]
    exits: {east: gate}
    # So that a traveller asks for room.
    max_occupants: 50
    population: [{kind: window, channel: windows}, ruby, {kind: token, count: 3}, goat]
  gate:
    size: [3, 3]
    exits: {east: {to: mill, door: wicket}}
