# One landscape over three regions, so in a cluster it lies on several nodes.
region:
  key: downs
  name: The Downs

landscapes:
  downs:
    places: {shore: [0, 0], pasture: [24, 0], downs: [48, 0]}

kinds:
  shepherd:
    is: human
    pronoun: she
    description: She walks from the stones to the sea and back, looking for a flock that she has sold.
    brain:
      left:
        - patrol: {route: [[2, 0], [-46, 0]], pause: 5 s}

places:
  downs:
    name: The Downs
    description: A chalk track runs west from a ring of stones, over open grass, to the sea.
    outdoors: true
    ground:
      legend: {",": grass, "%": thicket}
      rows: |
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,%%%,,,,,,,,,,,,,,,,,,
        ,,%%%%%,,,,,,,,,,,,,,,,,
        ,,%%%%%,,,,,,,,,,,,,,,,,
        ,,%%%%%,,,,,,,,,,,,,,,,,
        ,,,%%%,,,,,,,,,,,#,#,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ................#,,,#...
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,#,#,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
    exits:
      east: {to: causeway, area: {at: [11.5, 0], size: [1, 3]}}
    population:
      - {kind: shepherd, at: [2, 0], facing: west}
