# Each case begins with an empty scene. Thing 1 is the character, which walks at 2 m/s.
a view replaces the scene, chunk by chunk:
  - at: 0
    self: ~
    things: {exactly: {}}
  - apply: {view: {first: true, last: true, place: {key: old}, things: [{handle: 9}]}}
  - apply: {view: {first: true, place: {key: hall}, things: [{handle: 2, noun: loaf}]}}
  - apply: {view: {last: true, things: [{handle: "18446744073709551615", self: true}]}}
  - at: 0
    place: {key: hall}
    self: "18446744073709551615"
    things: {"2": {noun: loaf}, "9": ~}

things appear, change and vanish:
  - &arrive
    apply:
      view:
        first: true
        last: true
        arrived: true
        place: {key: hall, extent: {x: 20, y: 20}}
        things: [{handle: 1, self: true, speed: 2, motion: {to: {}}}]
  - apply: {appeared: {handle: 2, noun: loaf, adjectives: [crusty]}}
  - apply: {appeared: {handle: 3}}
  - apply: {changed: {handle: 2, noun: bun}}
  - apply: {vanished: 3}
  - apply: {vanished: 4}
  - apply: {moves: {things: [{handle: 5, x: 100}]}}
  - apply: {event: {verb: take, object: {handle: 2, noun: crumb}}}
  - apply: {surroundings: {key: dusk}}
  - at: 0
    place: {key: dusk, extent: ~}
    things: {"2": {noun: bun, adjectives: ~}, "3": ~, "5": ~}
    positions: {"1": [0.0, 0.0], "2": ~}

what is known is replaced whole, and outlasts a view:
  - apply: {known: {record: {fields: [{name: old, value: {flag: true}}]}}}
  - apply:
      known:
        record:
          fields:
            - {name: "7", value: {integer: -3}}
            - {name: "", value: {list: {items: [{number: 1.5}, {text: ""}, {handle: 0}, {list: {}}]}}}
            - {name: gaps, value: {record: {fields: [{index: 0, value: {flag: false}}]}}}
  - *arrive
  - at: 0
    known: {exactly: {"7": -3, "": [1.5, "", {$handle: "0"}, []], gaps: {"#0": false}}}

a held thing is where its outermost holder is:
  - apply: {appeared: {handle: 2, motion: {from: {x: 1}, to: {x: 9}, startMs: 0, endMs: 8000}}}
  - apply: {appeared: {handle: 3, holder: 2}}
  - apply: {appeared: {handle: 4, holder: 3}}
  - apply: {appeared: {handle: 5, holder: 99}}
  - apply: {appeared: {handle: 6, holder: 7}}
  - apply: {appeared: {handle: 7, holder: 6}}
  - {at: 1000, positions: {"4": [2.0, 0.0], "5": ~, "6": ~}}

another goes on along its line, and the character stops at its end:
  - *arrive
  - apply: {appeared: {handle: 2, motion: &walk {from: {x: 0, y: 1}, to: {x: 4, y: 1}, startMs: 1000, endMs: 3000}}}
  - apply: {changed: {handle: 1, self: true, motion: *walk}}
  - {at: 500, positions: {"1": [0.0, 1.0], "2": [0.0, 1.0]}}
  - {at: 2000, positions: {"1": [2.0, 1.0], "2": [2.0, 1.0]}}
  - {at: 4000, positions: {"1": [4.0, 1.0], "2": [6.0, 1.0]}}

a compact move holds from the time of its percept:
  - apply: {appeared: {handle: 2, noun: wolf, motion: {to: {x: -5}}}}
  - {apply: {timeMs: 1800000000000, moves: {things: [{handle: 2, x: 100, y: -250, east: -50, north: 25, facing: 297}]}}, at: 1800000000100}
  - {at: 1800000002000, positions: {"2": [0.0, -2.0]}, things: {"2": {noun: wolf, facing: 297}}}
  - {at: 1800000020000, positions: {"2": [-9.0, 2.5]}}
  - {apply: {timeMs: 1800000020000, moves: {things: [{handle: 2, x: 700}]}}, at: 1800000020000}
  - {at: 1800000030000, positions: {"2": [7.0, 0.0]}}

a short jump is smoothed, and a long one is not:
  - apply: {appeared: {handle: 2, motion: {to: {}}}}
  - {apply: {changed: {handle: 2, motion: {to: {x: 1.5}}}}, at: 1000}
  - {at: 1000, positions: {"2": [0.0, 0.0]}}
  - {at: 1050, positions: {"2": [0.5, 0.0]}}
  - {apply: {moves: {things: [{handle: 2, x: 200}]}}, at: 1050}
  - {at: 1050, positions: {"2": [0.5, 0.0]}}
  - {at: 1100, positions: {"2": [1.0, 0.0]}}
  - {apply: {changed: {handle: 2, motion: {to: {x: 9}}}}, at: 1100}
  - {at: 1100, positions: {"2": [9.0, 0.0]}}

nothing is smoothed into another Place:
  - *arrive
  - {apply: {changed: {handle: 1, self: true, motion: {to: {x: 1}}}}, at: 1000}
  - {predict: {number: 1, heading: 90, pace: 1}, at: 1000}
  - {<<: *arrive, at: 1010}
  - {at: 1010, positions: {"1": [0.0, 0.0]}}

inputs move the character at once, for up to a second:
  - *arrive
  - {predict: {number: 1, heading: 90, pace: 1}, at: 1000}
  - {at: 1000, positions: {"1": [0.0, 0.0]}}
  - {predict: {number: 2, heading: 0, pace: 9}, at: 1250}
  - {at: 1125, positions: {"1": [0.25, 0.0]}}
  - {at: 1500, positions: {"1": [0.5, 1.0]}}
  - {at: 9000, positions: {"1": [0.5, 3.0]}}

an echo that agrees moves nothing, however late it is:
  - *arrive
  - {predict: {number: 1, heading: 90, pace: 1}, at: 1000}
  - {predict: {number: 2, heading: 90, pace: 0}, at: 1250}
  - {apply: {timeMs: 1300, steered: {number: 1, motion: {from: {}, to: {x: 4}, startMs: 1300, endMs: 3300}}}, at: 1300}
  - {at: 1300, positions: {"1": [0.5, 0.0]}}
  - {at: 1500, positions: {"1": [0.5, 0.0]}}
  - {apply: {timeMs: 1550, steered: {number: 2, motion: {to: {x: 0.5}}}}, at: 1550}
  - {at: 1600, positions: {"1": [0.5, 0.0]}}

an echo that disagrees wins, and settles the inputs that it replaced:
  - *arrive
  - {predict: {number: 1, heading: 0, pace: 1}, at: 1000}
  - {predict: {number: 2, heading: 90, pace: 1}, at: 1100}
  - {apply: {timeMs: 1200, steered: {number: 2, motion: {to: {}}, facing: 90}}, at: 1200}
  - {at: 1200, positions: {"1": [0.2, 0.2]}}
  - {at: 1400, positions: {"1": [0.0, 0.0]}, things: {"1": {facing: 90}}}

a steer goes on past its stretch, until a command follows it:
  - *arrive
  - {predict: {number: 1, heading: 90, pace: 1}, at: 1000}
  - {apply: {timeMs: 1100, steered: {number: 1, motion: {from: {}, to: {x: 1}, startMs: 1100, endMs: 1600}}}, at: 1100}
  - {at: 1400, positions: {"1": [0.8, 0.0]}}
  - {at: 1700, positions: {"1": [1.4, 0.0]}}
  - {at: 9000, positions: {"1": [3.0, 0.0]}}
  - do: {op: release}
  - {at: 9000, positions: {"1": [1.0, 0.0]}}
  - {predict: {number: 2, heading: 0, pace: 1}, at: 9000}
  - {at: 9500, positions: {"1": [1.0, 1.0]}}

prediction stays within the Place:
  - *arrive
  - apply: {changed: {handle: 1, self: true, speed: 2, motion: {to: {x: -9.45}}}}
  - {predict: {number: 1, heading: 270, pace: 1}, at: 1000}
  - {at: 2000, positions: {"1": [-9.95, 0.0]}}

prediction knows the ground, until the character arrives elsewhere:
  - *arrive
  # The character is in row 1 and column 1. There is wall to its east, and mud to its west.
  - apply:
      ground:
        cell: 2
        corner: {x: -3.05, y: 3}
        terrains: [{number: 0, key: wall}, {number: 1, key: floor, speed: 1}]
        runs: [{row: 0, column: 2, count: 1}, {row: 1, count: 3, terrain: 1}]
  - apply:
      ground:
        terrains: [{number: 2, key: mud, speed: 0.5}]
        runs: [{row: 1, column: 2, count: 1}, {row: 1, count: 1, terrain: 2}]
  - {predict: {number: 1, heading: 90, pace: 1}, at: 1000}
  - {at: 2000, positions: {"1": [0.9, 0.0]}}
  - &stand {apply: {timeMs: 1000, steered: {number: 9, motion: {to: {}}}}, at: 1000}
  - {predict: {number: 2, heading: 45, pace: 1}, at: 3000}
  - {at: 4000, positions: {"1": [0.92, 1.41]}}
  - *stand
  - {predict: {number: 3, heading: 270, pace: 1}, at: 5000}
  - {at: 6000, positions: {"1": [-1.55, 0.0]}}
  - *arrive
  - {predict: {number: 4, heading: 90, pace: 1}, at: 7000}
  - {at: 8000, positions: {"1": [2.0, 0.0]}}
