verb "mint" {
  forms = { "mint" },
  help = "Make a coin.",
  run = function(act) act.actor:create("coin") end,
}

verb "melt" {
  forms = { "melt" },
  help = "Destroy one of your coins.",
  run = function(act)
    local coin = act.actor:find("coin")
    if not coin then refuse("You have none.") end
    coin:destroy()
  end,
}

verb "blink" {
  forms = { "blink <words>" },
  help = "Go to a Place.",
  run = function(act) act.actor:teleport(act.words) end,
}

verb "perish" {
  forms = { "perish" },
  help = "Die.",
  run = function(act) act.actor:kill() end,
}
