# Its tests use all that `umwelt test` offers.
format: 1
playable:
  - {kind: human, start: hall, kit: [{kind: coin, count: 2}]}
  - {kind: gnome, start: hall}
kinds:
  gnome: {is: human}
  coin: {is: item, mass: 5 g}
  ducat: {is: coin}
  clock: {properties: {struck: 0}}
influences:
  gilded: {seems: ducat}
places:
  hall: {size: [4, 4], exits: {north: cellar}, population: [clock]}
