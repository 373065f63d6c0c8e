format: 1
name: Hollowmere
credits: The sample world that comes with Umwelt.

playable:
  - kind: traveller
    start: square
    kit:
      - kind: satchel
        contents: [apple]
      - torch
