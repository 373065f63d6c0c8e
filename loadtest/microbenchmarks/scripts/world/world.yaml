# Three creatures that differ only in their one loop.
format: 1
playable: [{kind: human, start: field}]
kinds:
  idle: {is: creature, brain: {}}
  built-in: {is: creature, brain: {right: [flee: {from: wolf, topic: none}]}}
  scripted: {is: creature, brain: {right: [bolt]}}
  wolf: {is: creature}
  stone: {is: item}
places:
  field: {size: [40, 40], exits: {north: field}}
