local function jam(clock)
  clock.struck = clock.struck + clock.spring
end

verb "wind" {
  forms = { "wind <words>" },
  help = "Have the clock strike, or jam, in so many seconds.",
  run = function(act)
    local timer, seconds = act.words:match("(%a+) (%d+)")
    if not timer then refuse("Say what for, and when.") end
    here:find("clock"):schedule(timer, tonumber(seconds))
  end,
}

verb "kick" {
  forms = { "kick" },
  help = "Jam the clock.",
  run = function()
    jam(here:find("clock"))
    return "It jams."
  end,
}

verb "roll" {
  forms = { "roll" },
  help = "Roll a great die.",
  run = function() return tostring(math.random(1000000000)) end,
}

kind "clock" {
  timers = { strike = function(self) self.struck = self.struck + 1 end, jam = jam },
}
