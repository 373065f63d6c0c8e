-- Conversations with choices. They are for one player, and nobody else hears them.
library.conversations = {}
library.talking_range = 5

local function nodes_of(speaker)
  if library.conversations[speaker.kind] then return library.conversations[speaker.kind] end
  for kind, nodes in pairs(library.conversations) do
    if speaker:is(kind) then return nodes end
  end
end

local function is_offered(choice, player, speaker)
  return not choice.when or choice.when(player, speaker)
end

local function present(player, speaker, name)
  local node = nodes_of(speaker)[name] or error('the conversation has no node "' .. name .. '"')
  local offered, texts, lines = {}, {}, { '"' .. node.says .. '"' }
  for position, choice in ipairs(node.choices or {}) do
    if is_offered(choice, player, speaker) then
      offered[#offered + 1], texts[#texts + 1] = position, choice.text
      lines[#lines + 1] = "  " .. #offered .. ". " .. choice.text
    end
  end
  player.conversation = #offered > 0 and { with = speaker, node = name, offered = offered } or nil
  return table.concat(lines, "\n"),
    { with = speaker, node = name, says = node.says, choices = texts }
end

local function begin(speaker, act)
  if not act.actor.player then refuse() end
  if act.actor:distance(speaker) > library.talking_range then
    refuse(speaker .. " is too far away.", "too_far")
  end
  if speaker.player then refuse(speaker .. " has nothing to say.", "silent") end
  return present(act.actor, speaker, "start")
end

-- The first node is `start`. A node is {says, choices}, and a choice is {text, next, when, run}.
-- `when(player, speaker)` says whether it is offered, and `run(player, speaker)` may refuse.
-- Any other kind is asked for the news, as in a world without this module.
function library.conversation(key, nodes)
  library.conversations[key] = nodes
  kind(key) { instead = { talk = begin } }
end

library.verb("answer", {
  forms = "answer|choose <words>",
  help = "Give the number of your answer.",
  run = function(act)
    local player = act.actor
    local talk = player.conversation
    local speaker = talk and talk.with
    local near = speaker
      and library.is_here(speaker)
      and player:distance(speaker) <= library.talking_range
    local node = near and (nodes_of(speaker) or {})[talk.node]
    if not node then refuse("You are not talking to anybody.", "not_talking") end
    local choice = (node.choices or {})[talk.offered[library.whole(act.words, "An answer")]]
    if not choice or not is_offered(choice, player, speaker) then
      refuse("That is not a choice.", "no_choice")
    end
    player.conversation = nil
    local text = choice.run and choice.run(player, speaker)
    if choice.next then return present(player, speaker, choice.next) end
    return text or "", { with = speaker, choices = {} }
  end,
})
