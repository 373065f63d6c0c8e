-- A verb of this world's own. If `run` refuses or fails, nothing that it did has happened.
verb "ring" {
  forms = { "ring|toll <thing>" },
  help = "Ring a bell.",
  narration = "{subject} ring{s} {object}.",
  run = function(act)
    local bell = assert(act.object)
    if not bell:is("bell") then refuse("You cannot ring " .. bell .. ".") end
    -- A property is stored with its entity, so this count outlasts the server.
    bell.rung = bell.rung + 1
    bell:emit { medium = "sound", what = "a deep chime", intensity = 50 }
    return "That makes " .. bell.rung .. "."
  end,
}
