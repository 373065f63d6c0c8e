verb "engrave" {
  forms = { "engrave <thing> with <words>" },
  help = "Cut words into something.",
  run = function(act)
    act.object.motto = act.words
    act.object.strokes = 12
    act.object.depth = 0.25
    act.object.finished = true
    here.engravings = (here.engravings or 0) + 1
  end,
}

verb "appraise" {
  forms = { "appraise <thing>" },
  help = "Tell what was cut into something.",
  run = function(act)
    local it = act.object
    return ("It says %s: %s strokes, %s deep, %s."):format(
      it.motto, it.strokes, it.depth, it.finished == true and "finished" or "unfinished")
  end,
}

kind "clock" {
  start = function(self)
    self.starts = (self.starts or 0) + 1
    self:schedule("tick", 1)
  end,
  timers = {
    tick = function(self)
      self.ticks = (self.ticks or 0) + 1
      self:schedule("tick", 1)
    end,
  },
}

loop "tally" {
  think = function(mind)
    for _, event in ipairs(mind.events) do
      if event.verb == "say" then mind.memory.heard = event.words end
    end
  end,
}
