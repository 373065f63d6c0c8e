# The world that the released stores were made with. It stays as it is, since it stands for what
# builders have written.
format: 1
name: Keepsake
playable: [{kind: traveller, start: hall, kit: [apple]}]

information:
  thief: {type: word, values: [the miller, the tinker]}

kinds:
  traveller: {is: human, stranger: true}
  apple: {is: item, edible: true}
  coin: {is: item}
  crown: {is: item}
  cloak: {is: item, wearable: true}
  lamp: {is: item}
  bag: {is: item, container: true, capacity: 20 l, longest: 40 cm}
  chest: {container: true, longest: 1 m, state: closed}
  clock: {longest: 1 m}
  scribe:
    is: human
    range: place
    speed: 0
    voice: {pace: 20 ms}
    feelings: {human: {tender: 0.8}}
    brain:
      left: [answer, tally]

doors:
  gate: {noun: gate, state: closed}

region: keep
places:
  hall:
    size: [3, 3]
    exits: {east: {to: yard, door: gate}}
    population: [scribe, clock, crown, cloak, lamp, bag, chest, {kind: coin, count: 3}]
