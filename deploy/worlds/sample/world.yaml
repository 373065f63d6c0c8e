format: 1
name: Hollowmere
credits: The sample world that comes with Umwelt.

library: all

playable:
  - kind: traveller
    start: square
    kit:
      - kind: satchel
        contents: [apple]
      - torch
    death: {wakes: square, with: kit}
  - {kind: ogre, start: quarry}
  - {kind: dwarf, start: quarry}
  - {kind: elephant, start: quarry}
  - {kind: dragon, start: quarry}
