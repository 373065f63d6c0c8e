format: 1
name: The Parts' World
playable:
  - {kind: hero, start: square}
kinds:
  hero: {is: human}
  coin: {is: item, stacks: true, mass: 1 g}
  sword: {is: item, mass: 1 kg}
  boulder: {is: item, mass: 500 kg}
  rat: {is: creature}
places:
  square: {size: [3, 3], exits: {east: lane}}
