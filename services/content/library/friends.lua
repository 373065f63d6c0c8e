-- Two players are friends once each has asked for the other. Each list is a service, so nothing
-- piles up for a player who is away.
library.max_friends = 100

local function list_of(id) return service("friends", id) end

local function tell_friends(self, name, data)
  for id, friend in pairs(self.list or {}) do
    if friend.mutual then self:send(list_of(id), name, data) end
  end
end

local function link(self, id, name, online)
  self.list[id] = { name = name, mutual = true, online = online }
  library.tell(
    self,
    self.key,
    "friend",
    { name = name, online = online },
    name .. " is now your friend."
  )
end

local function sorted_friends(self)
  local friends = {}
  for _, friend in pairs(self.list or {}) do
    friends[#friends + 1] = friend
  end
  table.sort(friends, function(a, b) return a.name < b.name end)
  return friends
end

service "friends" {
  export = function(self)
    local friends = {}
    for i, friend in ipairs(sorted_friends(self)) do
      friends[i] = { name = friend.name, mutual = friend.mutual }
    end
    return friends
  end,
  messages = {
    ["friends-presence"] = function(self, message)
      self.owner_name, self.online = message.data.name, message.data.online
      tell_friends(self, "friend-presence", { online = self.online })
    end,
    ["friend-presence"] = function(self, message)
      local friend = (self.list or {})[message.from.key]
      if not friend then return end
      friend.online = message.data.online
      if not self.online then return end
      local text = friend.name .. (friend.online and " has logged in." or " has logged out.")
      library.tell(self, self.key, "friend", { name = friend.name, online = friend.online }, text)
    end,

    -- From the directory, to the list of the player who is asked for.
    ["friend-wanted"] = function(self, message)
      self:send(list_of(message.data.asker), "friend-found", { name = self.owner_name })
    end,
    ["friend-found"] = function(self, message)
      local id = message.from.key
      self.list = self.list or {}
      if self.list[id] then return end
      -- One who was asked, and has since been deleted.
      for other, friend in pairs(self.list) do
        if library.same_name(friend.name, message.data.name) then self.list[other] = nil end
      end
      if id == self.key or library.size(self.list) >= library.max_friends then
        return library.tell(
          self,
          self.key,
          "refused",
          { request = "friend" },
          "You cannot add that friend."
        )
      end
      self.list[id] = { name = message.data.name, mutual = false }
      self:send(message.from, "friend-asked", { name = self.owner_name, online = self.online })
    end,
    ["friend-asked"] = function(self, message)
      local asker = (self.list or {})[message.from.key]
      if not asker then
        return self:send(self.key, "friend-request", { name = message.data.name })
      end
      if asker.mutual then return end
      link(self, message.from.key, message.data.name, message.data.online)
      self:send(message.from, "friend-asked", { name = self.owner_name, online = self.online })
    end,

    ["friend-remove"] = function(self, message)
      for id, friend in pairs(self.list or {}) do
        if library.same_name(friend.name, message.data.name) then
          self.list[id] = nil
          self:send(list_of(id), "friend-gone")
          return library.tell(
            self,
            self.key,
            "unfriended",
            { name = friend.name },
            "You drop " .. friend.name .. "."
          )
        end
      end
      refuse("You have no such friend.")
    end,
    ["friend-gone"] = function(self, message)
      if self.list then self.list[message.from.key] = nil end
    end,
    ["friends-delete"] = function(self)
      tell_friends(self, "friend-gone")
      self:destroy()
    end,

    ["friends-list"] = function(self)
      local friends, lines = sorted_friends(self), {}
      for i, friend in ipairs(friends) do
        lines[i] = friend.name
          .. (not friend.mutual and " (asked)" or friend.online and " (online)" or "")
      end
      local text = #lines > 0 and "Friends: " .. table.concat(lines, ", ") .. "."
        or "You have no friends yet."
      library.tell(self, self.key, "friends", friends, text)
    end,
  },
}

local function report(self, online)
  self:send(list_of(self), "friends-presence", { name = self.name, online = online })
end

players {
  login = function(self) report(self, true) end,
  logout = function(self) report(self, false) end,
  deleted = function(self) self:send(list_of(self), "friends-delete") end,
  export = function(self) return { friends = list_of(self) } end,
  messages = {
    ["friend-request"] = function(self, message)
      local name = message.data.name
      if self:blocks(name) then return end
      self:notify(
        "friend_request",
        { name = name },
        name .. ' would be your friend. Type "friend ' .. name .. '".'
      )
    end,
  },
}

library.requests { "friend-remove" }

library.verb("friend", {
  forms = "friend <words>",
  help = "Ask a player to be your friend, or accept one who has asked.",
  run = function(act) library.forward(act.actor, act.words, "friends", "friend-wanted", {}) end,
})

library.verb("unfriend", {
  forms = "unfriend <words>",
  help = "End a friendship.",
  run = function(act)
    act.actor:send(list_of(act.actor), "friend-remove", { name = library.player_name(act.words) })
  end,
})

library.verb("friends", {
  forms = "friends",
  help = "List your friends, and who is playing.",
  run = function(act) act.actor:send(list_of(act.actor), "friends-list") end,
})
