region:
  key: pasture
  name: The Pasture

kinds:
  crook: {is: item, adjectives: [hazel], material: wood, mass: 600 g}

places:
  pasture:
    name: The Pasture
    description: An empty sheepfold stands north of the track.
    outdoors: true
    ground:
      legend: {",": grass, "%": thicket}
      rows: |
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,##########,,,,,,,%%
        ,,,,,#,,,,,,,,#,,,,,,%%%
        ,,,,,#,,,,,,,,#,,,,,,%%%
        ,,,,,#,,,,,,,,#,,,,,,%%%
        ,,,,,####,,####,,,,,,,%%
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ........................
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,,,,,,,,,,,,,,
        ,,,,,,,,,,,%%%,,,,,,,,,,
        ,,,,,,,,,,%%%%%,,,,,,,,,
        ,,,,,,,,,,%%%%%,,,,,,,,,
        ,,,,,,,,,,%%%%%,,,,,,,,,
    population:
      - {kind: brazier, at: [-2, 4]}
      - {kind: crook, at: [10.5, -1], respawn: 5 min}
