-- Quests, as steps that each wait for some deed to be done often enough.
library.quests = {}

-- `definition` has a `title`, `steps` of {text, deed, count}, and perhaps a `reward(player)`.
function library.quest(key, definition) library.quests[key] = definition end

local function quest_of(key)
  return library.quests[key] or error('there is no quest "' .. key .. '"', 3)
end

-- Nil if it has not been begun, and otherwise "active" or "done".
function library.quest_state(player, key)
  quest_of(key)
  local progress = (player.quests or {})[key]
  return progress and (progress == true and "done" or "active")
end

local function report(key, progress)
  local quest = library.quests[key]
  local step = progress ~= true and quest.steps[progress.step]
  if not step then return { title = quest.title, done = true }, quest.title .. ": done." end
  local needed = step.count or 1
  return {
    title = quest.title,
    done = false,
    text = step.text,
    count = progress.count,
    needed = needed,
  },
    quest.title
      .. ": "
      .. step.text
      .. (needed > 1 and " (" .. progress.count .. " of " .. needed .. ")" or "")
end

local function notify(player, key)
  local data, text = report(key, player.quests[key])
  data.key = key
  player:notify("quest", data, text)
end

-- Returns false if it has been begun before.
function library.begin_quest(player, key)
  if not player.player or library.quest_state(player, key) then return false end
  player.quests = player.quests or {}
  player.quests[key] = { step = 1, count = 0 }
  notify(player, key)
  return true
end

-- Counts a deed toward every quest that waits for it.
function library.deed(player, deed, count)
  for key, progress in pairs(player.quests or {}) do
    local quest = library.quests[key]
    local step = quest and progress ~= true and quest.steps[progress.step]
    if step and step.deed == deed then
      progress.count = progress.count + (count or 1)
      if progress.count >= (step.count or 1) then
        progress.step, progress.count = progress.step + 1, 0
      end
      local done = not quest.steps[progress.step]
      if done then player.quests[key] = true end
      notify(player, key)
      if done and quest.reward then quest.reward(player) end
    end
  end
end

local function reports_of(player)
  local reports, lines = {}, {}
  for key, progress in pairs(player.quests or {}) do
    if library.quests[key] then
      reports[key], lines[#lines + 1] = report(key, progress)
    end
  end
  return reports, lines
end

players { knows = function(self) return { quests = (reports_of(self)) } end }

library.verb("quests", {
  forms = "quests",
  help = "List your quests.",
  run = function(act)
    local reports, lines = reports_of(act.actor)
    return #lines > 0 and table.concat(lines, "\n") or "You have no quests.", reports
  end,
})
