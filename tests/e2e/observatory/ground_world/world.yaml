format: 1
name: Stonegate
playable: [{kind: human, start: yard, at: {cell: [1, 1]}}]

kinds:
  guard: {is: human, senses: {sight: {arc: 120}}}
  pebble: {is: item}
  ruby: {is: item}

region: keep
places:
  yard:
    name: The Yard
    ground:
      legend: {"~": water, t: thicket}
      rows: |
        ###############
        #.........#...#
        #..tt.....#...#
        #.........#...#
        #..~~.........#
        #..~~.........#
        ######...######
    exits:
      south: {to: field, area: {at: {cell: [7, 6]}, size: [3, 1]}}
    population:
      - {kind: guard, at: {cell: [7, 3]}, facing: east}
      - {kind: ruby, at: {cell: [12, 1]}}
      - {kind: pebble, at: {cell: [2, 3]}}
  field:
    name: The Field
    ground:
      cell: 10 m
      rows: ["....", "....", "...."]
    exits: {north: yard}
    population: [{kind: pebble, count: 200}]
