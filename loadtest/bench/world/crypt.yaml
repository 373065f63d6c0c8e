region: {instanced: {idle: 1 s, wakes: a}}
places:
  crypt: {exits: {north: tomb}, population: [{kind: rat, count: 2}]}
  tomb: {exits: {south: crypt, north: vault}, population: [{kind: rat, count: 3}]}
  vault: {exits: {south: tomb}, population: [chest]}
