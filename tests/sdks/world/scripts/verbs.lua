players {
  knows = function(self)
    return {
      count = self.counted or 0, coins = self:count_of("coin"), swords = self:count_of("sword"),
    }
  end,
}

verb "count" {
  forms = { "count" },
  help = "Make a hard change that shows how often it has been made.",
  run = function(act)
    act.actor.counted = (act.actor.counted or 0) + 1
    return "Counted.", { tostring(act.actor.counted) }
  end,
}

verb "echo" {
  forms = { "echo" },
  help = "Get an order's data back, in a note and in a refusal or a result.",
  run = function(act)
    if act.data.refuse then refuse("As you wish.", "asked_for", act.data) end
    act.actor:notify("echo", act.data)
    return "Echoed.", act.data
  end,
}

verb "centre" {
  forms = { "centre" },
  help = "Stand in the middle of the Place.",
  run = function(act) act.actor.position = { x = 0, y = 0 } end,
}
