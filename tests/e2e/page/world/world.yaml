format: 1
name: Stonegate <u>&amp;
library: all

playable:
  - {kind: visitor, start: yard, at: [0, 0], kit: [apple]}
  - {kind: blinkered, start: yard, at: [0, 0]}

terrains:
  carpet: {appearance: carpet}

kinds:
  visitor: {is: human, speed: 3 m/s, properties: {courage: 3, max_courage: 5}}
  blinkered: {is: human, senses: {sight: {arc: 90}}}
  smith: {is: human}
  apple: {is: item, edible: true}
  pebble: {is: item}
  idol: {is: item, appearance: idol}

region: town
places:
  yard:
    name: The Yard
    # The middle cell is at 0, 0. The idol is behind a wall.
    ground:
      legend: {c: carpet}
      rows: |
        ###############
        #.............#
        #..c..........#
        #.........#...#
        #.........#...#
        #.........#...#
        #.............#
        #.............#
        ######...######
    exits:
      south: {to: forge, area: {at: [0, -4], size: [3, 1]}, arrive: [0, 1]}
      up: plain
    population:
      - {kind: pebble, at: [-2, 0]}
      - {kind: idol, at: [5, 0]}
  forge:
    name: The Forge
    size: [6, 6]
    exits:
      north: {to: yard, arrive: [0, 0]}
    population:
      - {kind: smith, at: [1, 1]}
