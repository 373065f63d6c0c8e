# The defaults of a world's settings.
settings:
  beat: 1 s
  reach: 10 m
  perception_floor: 0.001
  attention: 0.1
  day: 2 h
  daylight: 100
  twilight: 1
  moonlight: 0.1
  indoor_light: 1
  exit_gain: 0.05
  door_gain: 0.005
  relay_floor: 0.1
  doorway: 1.8 m2
  draught: 0.00025 m3
  heavy: 0.25
  minds:
    drift: 30 min
    calming: 2 min
    recovery: 5 min
    wear: 0.5
    contagion: 0.5
    flat: 0.2
