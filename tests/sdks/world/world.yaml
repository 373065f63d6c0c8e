format: 1
name: The SDKs' World
library: [trade]
playable:
  - {kind: human, start: hall}
kinds:
  coin: {is: item, stacks: true, mass: 1 g}
  sword: {is: item, mass: 1 kg}
places:
  hall: {size: [3, 3], exits: {east: road}}
  road: {size: [400, 10], exits: {west: {to: hall, at: [0, 0]}}}
