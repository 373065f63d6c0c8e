region: {instanced: {idle: 3 s, wakes: field}}
places:
  vault: {size: [3, 3], exits: {east: annex}}
  annex: {size: [3, 3], exits: {east: field}}
