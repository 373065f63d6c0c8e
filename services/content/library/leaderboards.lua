-- Leaderboards with seasons.
library.boards = {}

-- `season` says when each ends, as for `every`. Without it, there is one.
function library.board(key, definition) library.boards[key] = definition end

local function board_of(key)
  if not library.boards[key] then error('there is no board "' .. key .. '"', 3) end
  return service("leaderboard", key)
end

function library.score(player, key, points)
  if player.player then
    player:send(board_of(key), "board-add", { name = player.name, points = points })
  end
end

local function top_of(self)
  local top = {}
  for i, entry in ipairs(self.index:range(1, 10)) do
    top[i] = { name = entry.data, score = entry.score }
  end
  return top
end

service "leaderboard" {
  export = function(self, player)
    local rank = self.index:rank(player)
    return rank and { season = self.season or 1, rank = rank, score = (self.index:get(player)) }
  end,
  messages = {
    ["board-add"] = function(self, message)
      self.index:set(
        message.from,
        (self.index:get(message.from) or 0) + message.data.points,
        message.data.name
      )
      local season = library.boards[self.key].season
      if season ~= self.ends then
        if season then
          self:every("season", season)
        else
          self:cancel("season")
        end
        self.ends = season
      end
    end,
    ["board-forget"] = function(self, message)
      self.index:remove(message.from)
      for _, entry in ipairs(self.last_season or {}) do
        if entry.name == message.data.name then entry.name = "somebody" end
      end
    end,
    ["board-show"] = function(self, message)
      local data = {
        board = self.key,
        season = self.season or 1,
        top = top_of(self),
        last_season = self.last_season,
        rank = self.index:rank(message.from),
        score = self.index:get(message.from),
      }
      local lines = { (library.boards[self.key].title or self.key) .. ", season " .. data.season }
      for i, entry in ipairs(data.top) do
        lines[i + 1] = i .. ". " .. entry.name .. ", " .. entry.score
      end
      if data.rank then
        lines[#lines + 1] = "You are number " .. data.rank .. " of " .. self.index:size() .. "."
      end
      library.tell(self, message.from, "leaderboard", data, table.concat(lines, "\n"))
    end,
  },
  timers = {
    season = function(self)
      self.last_season, self.season = top_of(self), (self.season or 1) + 1
      self.index:clear()
    end,
  },
}

players {
  deleted = function(self)
    for key in pairs(library.boards) do
      self:send(board_of(key), "board-forget", { name = self.name })
    end
  end,
  export = function()
    local boards = {}
    for key in pairs(library.boards) do
      boards[key] = board_of(key)
    end
    return { leaderboards = boards }
  end,
}

library.verb("top", {
  forms = { "top <words>", "top" },
  help = "Show a leaderboard, or list them.",
  run = function(act)
    local keys = {}
    for key in pairs(library.boards) do
      if key:lower() == (act.words or ""):lower() then
        return act.actor:send(board_of(key), "board-show")
      end
      keys[#keys + 1] = key
    end
    local text = "The boards are: " .. (#keys > 0 and table.concat(keys, ", ") or "none") .. "."
    if act.words then refuse(text, "no_board", { boards = keys }) end
    return text, { boards = keys }
  end,
})
