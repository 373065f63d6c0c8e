-- Talk out of character, private messages, `who`, and blocking.
channel "ooc" {
  label = "OOC",
  help = "Speak to everybody who is playing.",
  history = 50,
  say = "ooc <words>",
  who = "who",
  recall = "history",
}

channel "msg" {
  audience = "private",
  label = "Private",
  help = "Give a player's name, in quotes if it has blanks, and then words for that player alone.",
  say = "msg|pm <words>",
}

library.verb("ooc-off", {
  forms = "quiet",
  help = "Leave the OOC channel, and the list that `who` gives.",
  run = function(act)
    act.actor:leave("ooc")
    return "You leave the OOC channel."
  end,
})

library.verb("ooc-on", {
  forms = "unquiet",
  help = "Come back to the OOC channel.",
  run = function(act)
    act.actor:join("ooc")
    return "You join the OOC channel."
  end,
})

local function name_in(act) return library.player_name(act.words) end

library.verb("block", {
  forms = { "block <words>", "block" },
  help = "Take no lines or gifts from a player. With no name, list those whom you block.",
  run = function(act)
    if act.words then act.actor:block(name_in(act)) end
    local names = act.actor:blocks()
    return "You block " .. (#names > 0 and table.concat(names, ", ") or "nobody") .. ".",
      { blocked = names }
  end,
})

library.verb("unblock", {
  forms = "unblock <words>",
  help = "Stop blocking a player.",
  run = function(act)
    if not act.actor:blocks(name_in(act)) then
      refuse("You do not block that player.", "not_blocked")
    end
    act.actor:unblock(name_in(act))
    return "Done.", { blocked = act.actor:blocks() }
  end,
})
