# For `./dev bench parts`. The Places a to f each have a region.
format: 1
name: The Parts
playable: [{kind: human, start: a}]
kinds:
  rat: {is: creature, brain: {both: [wander]}}
  chest: {is: item}
places:
  hall: {size: [6, 6]}
