# What every SDK plays against the real binary. A step is Ann's unless it says whose it is.
- node: start

# Accounts: Ann has a password, and Bob is a guest.
- call: Describe
  gives: {world: The SDKs' World, verbs: {has: {name: count}}}
- {call: Register, request: {name: Ann, password: open sesame}, gives: {token: "?first"}}
- {call: Register, request: {name: Ann, password: open barley}, fails: ALREADY_EXISTS, saying: taken}
- {call: Login, request: {name: Ann, password: open barley}, fails: UNAUTHENTICATED, saying: wrong}
- {call: Login, request: {name: Ann, password: open sesame}, gives: {token: "?ann"}}
- call: SignIn
  who: Bob
  request: {credential: {device: 0123456789abcdef0123456789abcdef}, name: Bob}
  gives: {token: "?bob", created: true, account: {characters: [{name: Bob}]}}

# A kept scene.
- do: {op: play, token: $ann}
- {do: {op: play, token: $bob}, who: Bob}
- scene: {place: {key: hall}, self: "?me", known: {count: 0}, things: {has: {name: Bob, handle: "?other"}}}
- {scene: {things: {has: {name: Ann}}}, who: Bob}
- admin: [spawn, sword, Ann]
- admin: [spawn, coin, Bob, --count, "50"]
- scene: {things: {has: {noun: sword, holder: $me, handle: "?sword"}}}
- {scene: {things: {has: {noun: coin, count: "50"}}}, who: Bob}
- must: say Grüß dich, 世界 🌍
- {percept: {event: {verb: say, words: "Grüß dich, 世界 🌍"}}, who: Bob}

# Structured data, there and back.
- do:
    op: send
    order: {verb: echo}
    data: &data
      {flag: false, whole: -7, large: 9007199254740991, half: 0.5, text: "ü\"", list: [1, [two], {three: 3}],
       gaps: {"#2": b, "#9": i}, thing: {$handle: $sword}}
- {result: {outcome: OUTCOME_OK}, data: {exactly: *data}}
- {percept: {note: {name: echo}}, data: {exactly: *data}}
- do: {op: send, order: {verb: echo}, data: {refuse: true}}
- {result: {outcome: OUTCOME_REFUSED, code: asked_for}, data: {exactly: {refuse: true}}}

# More commands than may be in flight, with the connection cut among them.
- {send: count, times: 70}
- cut: ~
- {result: {outcome: OUTCOME_OK}, data: [$n], times: 70}
- event: interrupted
- must: look
- scene: {known: {count: 70}, self: "?me", things: {has: {name: Bob, handle: "?other"}}}

# A trade, in which the node is killed. Bob's confirmation is committed, but its result is lost. His
# next command is lost on its way, and Ann gives one while there is no node.
- do: {op: send, order: {verb: trade, target: {handle: $other}}}
- result: {outcome: OUTCOME_OK}
- {must: trade with Ann, who: Bob}
- must: trade offer sword
- {must: trade offer 30 coins, who: Bob}
- must: trade confirm
- must: say Nothing hard is changed by this, so the crash may forget it.
- {lose: down, who: Bob}
- {send: count, who: Bob}
- {send: trade confirm, who: Bob}
- {percept: {note: {name: trade_ended}}, data: {done: true}}
- {lose: up, who: Bob}
- {send: count, who: Bob}
- node: kill -9
- {event: interrupted, who: Bob}
- send: count
- node: start
- {result: {outcome: OUTCOME_OK, verb: count}, data: ["1"], who: Bob}
- {result: {outcome: OUTCOME_OK, verb: trade-confirm}, who: Bob}
- {result: {outcome: OUTCOME_OK, verb: count}, data: ["2"], who: Bob}
- {result: {outcome: OUTCOME_OK, verb: count}, data: ["71"]}
- scene: {known: {count: 71, coins: 30, swords: 0}, self: "?me"}
- scene: {things: {all: [{has: {count: "30", holder: $me}}, {lacks: {noun: sword, holder: $me}}]}}
- {scene: {known: {count: 2, coins: 20, swords: 1}}, who: Bob}

# Steering is predicted, holds through a resume, and is interpolated by whoever watches.
- must: east
- {must: east, who: Bob}
- scene: {place: {key: road}}
- {scene: {place: {key: road}}, who: Bob}
- must: centre
- {must: centre, who: Bob}
- scene: {self: "?me"}
- scene: {positions: {$me: [0.0, 0.0]}}
- {do: {op: steer, heading: 90, pace: 0.5}, gives: {position: [{above: 0.1}, 0.0]}}
- percept: {steered: {number: 1}}
- {scene: {things: {has: {name: Ann, handle: "?walker", motion: {endMs: {above: 0}}}}}, who: Bob}
- {scene: {positions: {$walker: ["?x", 0.0]}}, who: Bob}
- {scene: {positions: {$walker: [{above: $x}, 0.0]}}, who: Bob}
- cut: ~
- percept: {view: {arrived: true}}
- percept: {steered: {number: 1}}
- do: {op: steer, heading: 90, pace: 0}
- percept: {steered: {number: 2, position: {x: "?x"}}}
- scene: {self: "?me"}
- scene: {positions: {$me: [$x, 0.0]}}

# A kick is final.
- admin: [kick, Bob]
- {ended: PERMISSION_DENIED, who: Bob}
- {send: count, who: Bob, fails: FAILED_PRECONDITION}

# So is a second login. The first of these has no valid token, and logs in by itself.
- do: {op: leave}
- ended: OK
- do: {op: play, token: expired, login: {name: Ann, password: open sesame}}
- must: look
- {do: {op: play, token: $first}, who: Ann elsewhere}
- ended: ABORTED
- {send: count, who: Ann elsewhere}
- {result: {outcome: OUTCOME_OK}, data: ["72"], who: Ann elsewhere}

# The guest adds a character and a password, takes his data, and goes.
- call: ManageAccount
  who: Bob
  request: {token: $bob, createCharacter: {name: Борис Второй}}
  gives: {account: {characters: [{name: Bob}, {name: Борис Второй}]}}
- {do: {op: play, token: $bob, character: Борис Второй}, who: Bob}
- {scene: {place: {key: hall}, known: {count: 0}}, who: Bob}
- call: ManageAccount
  who: Bob
  request: {token: $bob, proof: {device: 0123456789abcdef0123456789abcdef}, setPassword: hunter22}
  gives: {account: {hasPassword: true}}
- {call: ExportAccount, who: Bob, request: {token: $bob}, gives: {json: {contains: sword}}}
- {call: EraseAccount, who: Bob, request: {token: $bob, password: hunter22}}
- {ended: PERMISSION_DENIED, who: Bob}

- {call: SignOut, request: {token: $ann, everywhere: true}}
- {ended: PERMISSION_DENIED, who: Ann elsewhere}
- do: {op: play, token: $ann}
- ended: UNAUTHENTICATED

- node: stop
- umwelt: [audit, --store, world.db]
