region: {instanced: {idle: 1 min, wakes: lane}}
places:
  crypt: {size: [3, 3], exits: {north: tomb, up: square}, population: [sword]}
  tomb: {size: [3, 3], exits: {south: crypt}, population: [rat]}
