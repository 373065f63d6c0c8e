region:
  key: wood
  name: Alder Wood

doors:
  mill-door:
    adjectives: [oak]
    state: locked
    key: iron-key

places:
  wood-edge:
    name: The Edge of the Wood
    description: >
      Alders stand with their feet in the stream. An old mill sags on the north bank, and a path
      winds east.
    outdoors: true
    ambient:
      - {medium: sound, intensity: 0.5, what: running water}
    exits:
      west: lane
      east: clearing
      north: {to: mill, door: mill-door}

  clearing:
    name: A Clearing
    description: Long grass ripples across a wide gap in the trees.
    size: [40, 40]
    outdoors: true
    exits:
      west: wood-edge
      east: heath-edge
    population:
      - wolf
      - {kind: sheep, at: [-12, -15]}
      - {kind: brass-key, at: [12, 8], respawn: 10 min}

  mill:
    name: The Old Mill
    description: The stones have not turned in years. A ladder leads up through the ceiling.
    players_only: true
    exits:
      south: {to: wood-edge, door: mill-door}
      up: loft
    population:
      - {kind: telephone, at: [3, 0]}
      - {kind: telephone-line, at: [3, 0], channel: mill-line}

  loft:
    name: The Mill Loft
    description: There is just room for one, under the rafters.
    size: [2, 2]
    max_occupants: 1
    exits:
      down: mill
    population:
      - kind: strongbox
        contents:
          - {kind: coin, count: 3}
