# Each case has a driver and a fake server of its own.
commands are numbered from the welcome, and acknowledged before leaving:
  - &play {do: {op: play, token: t}}
  - accept: {hello: {token: t, compactMotion: true, character: ~}, acknowledge: ~}
  - send: look
  - {welcome: 7, results: [{commandId: 6, message: of an earlier stream}]}
  - read: {command: {id: "7", text: look}, acknowledge: "6"}
  - write: {results: [{commandId: 7, message: seen}]}
  - result: {message: seen}
  - send: north
  - read: {command: {id: "8", text: north}, acknowledge: "7"}
  - do: {op: leave}
  - write: {results: [{commandId: 7, message: twice}, {commandId: 8, message: gone}]}
  - result: {message: gone}
  - read: {acknowledge: "8"}
  - read: end
  - close: FINISHED
  - ended: OK
  - {send: look, fails: FAILED_PRECONDITION}

a resume repeats only what was not carried out:
  - *play
  - accept: {}
  - welcome: 1
  - {send: $n, times: 4}
  - {read: {command: {id: $n}}, times: 4}
  - write: {results: [{commandId: 1, message: first}]}
  - result: {message: first}
  - drop: ~
  - event: interrupted
  - send: "5"
  - accept: {hello: {character: Ann}, acknowledge: "1"}
  - {welcome: 4, results: [{commandId: 1, message: first again}, {commandId: 3, message: third}]}
  - result: {commandId: "2", outcome: OUTCOME_ALREADY_ANSWERED}
  - result: {message: third}
  - read: {command: {id: "4", text: "4"}, acknowledge: "3"}
  - read: {command: {id: "5", text: "5"}}

another client has played meanwhile:
  - *play
  - accept: {}
  - welcome: 1
  - event: welcome
  - drop: ~
  - accept: {}
  - send: look
  - {welcome: 10, results: [{commandId: 9, message: not ours}]}
  - read: {command: {id: "10", text: look}}
  - write: {results: [{commandId: 10, message: ours}]}
  - result: {message: ours}

64 commands are in flight, and a steer passes the rest:
  - *play
  - accept: {}
  - {send: $n, times: 65}
  - welcome: 1
  - {read: {command: {id: $n, text: $n}}, times: 64}
  - do: {op: steer, heading: 90, pace: 1}
  - read: {steer: {heading: 90, pace: 1}}
  - write: {results: [{commandId: 1}]}
  - read: {command: {id: "65"}, acknowledge: "1"}

what is past a limit is refused at once, and takes no id:
  - *play
  - accept: {}
  - {send: "say ", padding: 4096, fails: INVALID_ARGUMENT, saying: "4096"}
  - do: {op: send, order: {verb: echo}, data: [[[[[[[[[[[[1]]]]]]]]]]]]}
    fails: INVALID_ARGUMENT
    saying: "12"
  - do: {op: send, order: {verb: echo}, data: [[[[[[[[[[[1]]]]]]]]]]]}
  - {send: "say ", padding: 4000}
  - {send: look, times: 4094}
  - {send: look, fails: RESOURCE_EXHAUSTED}
  - welcome: 1
  - read: {command: {id: "1", order: {verb: echo}}}
  - read: {command: {id: "2", text: {contains: say xxx}}}

the latest steer holds through a resume, until a command follows it:
  - *play
  - accept: {}
  - do: {op: steer, heading: 10, pace: 1}
  - do: {op: steer, heading: 20, pace: 1}
  - welcome: 1
  - read: {steer: {number: 2, heading: 20}}
  - do: {op: steer, heading: 20, pace: 1}
  - drop: ~
  - accept: {}
  - welcome: 1
  - read: {steer: {number: 2, heading: 20}}
  - send: stop
  - read: {command: {text: stop}}
  - drop: ~
  - accept: {}
  - {welcome: 2, results: [{commandId: 1}]}
  - result: {commandId: "1"}
  - send: look
  - read: {command: {text: look}}
  - do: {op: steer, heading: 20, pace: 1}
  - read: {steer: {number: 3, heading: 20}}

a frame may have more than a queue of events holds:
  - *play
  - accept: {}
  - welcome: 1
  - {write: {percepts: [{text: again}]}, copies: 17000}
  - write: {percepts: [{text: last}]}
  - {percept: {text: again}, times: 17000}
  - percept: {text: last}

a silent server is left:
  - *play
  - accept: {}
  - {welcome: 5, heartbeat_ms: 100}
  - event: interrupted
  - accept: {acknowledge: "4"}

it resumes after the reasons that allow it:
  - *play
  - accept: {}
  - welcome: 1
  - close: SLOW_READER
  - accept: {}
  - close: UNAVAILABLE
  - accept: {}
  - close: FULL
  - accept: {}
  - welcome: 1
  - close: KICKED
  - ended: PERMISSION_DENIED

it ends after those that do not:
  - *play
  - accept: {}
  - welcome: 1
  - close: REPLACED
  - ended: ABORTED
  - *play
  - accept: {}
  - close: BAD_REQUEST
  - ended: INVALID_ARGUMENT
  - *play
  - accept: {}
  - close: TOO_LARGE
  - ended: INVALID_ARGUMENT
  - *play
  - accept: {}
  - close: UNAUTHENTICATED
  - ended: UNAUTHENTICATED

it goes by the status if the last frame is lost:
  - *play
  - accept: {}
  - welcome: 1
  - event: welcome
  - drop: ABORTED
  - ended: ABORTED

it resumes once if a hello that it gave up on may have replaced it:
  - *play
  - accept: {}
  - write: {number: 1}
  - drop: ~
  - accept: {}
  - welcome: 1
  - close: REPLACED
  - accept: {}
  - welcome: 1
  - close: REPLACED
  - ended: ABORTED

it logs in again once if its token is refused:
  - logins: [{error: UNAVAILABLE}, {token: new}]
  - do: {op: play, token: old, login: {name: Ann, password: open sesame}}
  - accept: {hello: {token: old}}
  - close: UNAUTHENTICATED
  - accept: {hello: {token: new}}
  - close: UNAUTHENTICATED
  - ended: UNAUTHENTICATED

it ends if signing in cannot work:
  - logins: [{error: ALREADY_EXISTS}, {error: NOT_FOUND}]
  - &sign_in {do: {op: play, token: "", login: {name: Ann, password: open sesame}}}
  - ended: ALREADY_EXISTS
  - *sign_in
  - ended: NOT_FOUND

a call waits if it is told to, unless that is too long:
  - logins:
      - {error: RESOURCE_EXHAUSTED, retry_seconds: 1}
      - {token: at last}
      - {error: RESOURCE_EXHAUSTED, retry_seconds: 3600}
  - {call: Login, gives: {token: at last}}
  - {call: Login, fails: RESOURCE_EXHAUSTED, saying: refused}

the clock is that of the latest stream's server:
  - *play
  - accept: {}
  - {welcome: 1, timeMs: 9000000000}
  - event: welcome
  - drop: ~
  - accept: {}
  # A metre takes it so long that only the clock's setting shows, and not the test's own time.
  - welcome: 1
    timeMs: 5000000000
    percepts:
      - view:
          first: true
          last: true
          things: [{handle: 2, motion: {from: {}, to: {x: 10}, endMs: 10000000000}}]
  - scene: {positions: {"2": [5.0, 0.0]}}
  # This frame was slow to come.
  - write: {timeMs: 1000000000, percepts: [{known: {text: late}}]}
  - scene: {known: late, positions: {"2": [5.0, 0.0]}}
