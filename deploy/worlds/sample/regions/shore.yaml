region:
  key: shore
  name: The Shore

terrains:
  sand: {speed: 0.7, appearance: sand}

kinds:
  buoy:
    description: It rings with each wave.
    sound: a slow bell
    shows:
      sound: {intensity: 1}
    material: iron
    mass: 40 kg

places:
  shore:
    name: The Shore
    description: The track ends at a jetty.
    outdoors: true
    ground:
      legend: {",": grass, "~": water, ":": sand, "=": planks}
      rows: |
        ~~~~~~~~~~::::,,,,,,,,,,
        ~~~~~~~~~~::::,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~::::,,,,,,,,,,,,
        ~~~~~~~~::::,,,,,,,,,,,,
        ~~~=======::............
        ~~~~~~~~::::,,,,,,,,,,,,
        ~~~~~~~~::::,,,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~~::::,,,,,,,,,,,
        ~~~~~~~~~~::::,,,,,,,,,,
        ~~~~~~~~~~::::,,,,,,,,,,
    population:
      - {kind: buoy, at: [-10, 2]}
