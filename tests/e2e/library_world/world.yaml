format: 1
name: The Library's World
library: all
playable:
  - {kind: traveller, start: square}
kinds:
  coin: {is: item, stacks: true, mass: 1 g}
  sword: {is: item, mass: 1 kg}
  sabre: {is: sword}
  bag: {is: item, container: true, capacity: 50 l}
  pebble: {is: item, mass: 1 g}
  anvil: {is: item, mass: 20 kg}
  traveller: {is: human, stranger: true}
  smith: {is: human}
places:
  square: {size: [3, 3], exits: {east: lane}, population: [smith]}
