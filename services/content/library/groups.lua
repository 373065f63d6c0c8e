-- Parties and guilds. A group is a service whose index has its members, by rank. A character has
-- its group's key in the property `party` or `guild`.
library.max_members = { party = 6, guild = 1000 }

local MEMBER, OFFICER, LEADER = 1, 2, 3
local ROLES = { "member", "officer", "leader" }
local INVITATION_SECONDS = 24 * 3600
local MAX_INVITATIONS = 50

local function require_rank(self, message, least)
  local rank, name = self.index:get(message.from)
  if not rank then refuse("You are not a member.") end
  if rank < least then refuse("Your rank does not allow that.") end
  return rank, name
end

local function each_member(self, visit)
  for first = 1, self.index:size(), 200 do
    for _, entry in ipairs(self.index:range(first, 200)) do
      if visit(entry) then return entry end
    end
  end
end

local function member_named(self, name)
  local key = library.player_name(name)
  return each_member(self, function(entry) return name_key(entry.data) == key end)
    or refuse("No member has that name.")
end

-- The service's side.
local function declare_service(type)
  local function admit(self, id, name, rank)
    self.index:set(id, rank, name)
    self:send(id, type .. "-joined", { key = self.key, title = self.title, group = self.group })
    announce(type, name .. " has joined.", self.group)
  end

  local function remove(self, id, name)
    self.index:remove(id)
    self:send(id, type .. "-left", { key = self.key })
    local senior = self.index:range(1, 1)[1]
    if not senior then return self:destroy() end
    self.index:set(senior.member, LEADER, senior.data)
    announce(type, name .. " has left.", self.group)
  end

  service(type) {
    export = function(self, player)
      local rank = self.index:get(player)
      return rank and { title = self.title, role = ROLES[rank] }
    end,
    messages = {
      [type .. "-found"] = function(self, message)
        if self.index:size() > 0 then refuse("That name is taken.") end
        -- A later guild of this name has another channel.
        self.title, self.group = message.data.title, library.token()
        admit(self, message.from, message.data.name, LEADER)
      end,
      [type .. "-invite"] = function(self, message)
        local _, by = require_rank(self, message, OFFICER)
        self.invited = self.invited or {}
        for token, ends in pairs(self.invited) do
          if ends < now() then self.invited[token] = nil end
        end
        if library.size(self.invited) >= MAX_INVITATIONS then
          refuse("Too many invitations are open.")
        end
        local token = library.token()
        self.invited[token] = now() + INVITATION_SECONDS
        self:send(
          player_named(library.player_name(message.data.name)),
          type .. "-invited",
          { key = self.key, title = self.title, token = token, by = by, inviter = message.from }
        )
      end,
      [type .. "-accept"] = function(self, message)
        if ((self.invited or {})[message.data.token] or 0) < now() then
          refuse("That invitation has lapsed.")
        end
        if self.index:size() >= library.max_members[type] then
          refuse("The " .. type .. " is full.")
        end
        self.invited[message.data.token] = nil
        admit(self, message.from, message.data.name, self.index:get(message.from) or MEMBER)
      end,
      [type .. "-leave"] = function(self, message)
        local _, name = require_rank(self, message, MEMBER)
        if self.index:size() == 1 and self:all()[1] and not message.data then
          refuse("Empty the bank first.")
        end
        remove(self, message.from, name)
      end,
      [type .. "-kick"] = function(self, message)
        local member = member_named(self, message.data.name)
        require_rank(self, message, member.score + 1)
        remove(self, member.member, member.data)
      end,
      [type .. "-rank"] = function(self, message)
        local _, own_name = require_rank(self, message, LEADER)
        local member = member_named(self, message.data.name)
        local rank = member.score + message.data.change
        if member.score == LEADER or rank < MEMBER then
          refuse("That rank cannot be changed so.")
        end
        self.index:set(member.member, rank, member.data)
        if rank == LEADER then self.index:set(message.from, OFFICER, own_name) end
        announce(type, member.data .. " is now " .. ROLES[rank] .. ".", self.group)
      end,
      [type .. "-list"] = function(self, message)
        require_rank(self, message, MEMBER)
        local members, lines = {}, {}
        for i, entry in
          ipairs(self.index:range((message.data.page - 1) * library.page + 1, library.page))
        do
          members[i] = { name = entry.data, role = ROLES[entry.score] }
          lines[i] = entry.data .. " (" .. ROLES[entry.score] .. ")"
        end
        library.tell(
          self,
          message.from,
          type,
          { title = self.title, size = self.index:size(), members = members },
          (self.title or "Your " .. type)
            .. ", of "
            .. self.index:size()
            .. ": "
            .. table.concat(lines, ", ")
            .. "."
        )
      end,
    },
    returned = {
      [type .. "-invited"] = function(self, message)
        if self.invited then self.invited[message.data.token] = nil end
        library.tell(
          self,
          message.data.inviter,
          "refused",
          { request = type .. "-invite" },
          "That player cannot be invited."
        )
      end,
    },
  }
end

local function ask(act, type, request, data, things)
  if not act.actor[type] then refuse("You are in no " .. type .. ".", "no_" .. type) end
  act.actor:send(service(type, act.actor[type]), type .. "-" .. request, data, things)
end

-- The character's side.
local function declare_players(type)
  local invitation = type .. "_invitation"
  players {
    knows = { type },
    export = function(self) return { [type] = self[type] and service(type, self[type]) } end,
    deleted = function(self)
      if self[type] then
        self:send(service(type, self[type]), type .. "-leave", { deleted = true })
      end
    end,
    messages = {
      [type .. "-invited"] = function(self, message)
        local data = message.data
        if self[type] or self:blocks(data.by) then refuse() end
        self[invitation] = { key = data.key, token = data.token, by = data.by }
        self:notify(
          invitation,
          { by = data.by, title = data.title },
          data.by
            .. " invites you to "
            .. (data.title or "a " .. type)
            .. '. Type "'
            .. type
            .. ' accept".'
        )
      end,
      [type .. "-joined"] = function(self, message)
        -- It has joined another meanwhile.
        if self[type] and self[type] ~= message.data.key then
          return self:send(message.from, type .. "-leave")
        end
        self[type] = message.data.key
        self:join(type, message.data.group)
        self:notify(
          type .. "_joined",
          { title = message.data.title },
          "You are in " .. (message.data.title or "a " .. type) .. "."
        )
      end,
      [type .. "-left"] = function(self, message)
        if self[type] ~= message.data.key then return end
        self[type] = nil
        self:leave(type)
        self:notify(type .. "_left", nil, "You are in no " .. type .. " now.")
      end,
    },
  }

  local requests = {}
  for i, name in ipairs { "found", "invite", "accept", "leave", "kick", "rank", "list" } do
    requests[i] = type .. "-" .. name
  end
  library.requests(requests)

  local function command(name, form, help, run)
    library.verb(type .. "-" .. name, { forms = form, help = help, run = run })
  end
  command(
    "list",
    { type, type .. " page <words>" },
    "List your " .. type .. "'s members.",
    function(act) ask(act, type, "list", { page = library.whole(act.words or 1, "A page") }) end
  )
  command(
    "invite",
    type .. " invite <words>",
    "Invite a player to your " .. type .. ".",
    function(act)
      if type == "party" and not act.actor.party then
        act.actor.party = library.token()
        ask(act, type, "found", { name = act.actor.name })
      end
      ask(act, type, "invite", { name = act.words })
    end
  )
  command(
    "accept",
    { type .. " accept", type .. " accept <words>" },
    "Accept the latest invitation to a " .. type .. ". With a name, only if it is that player's.",
    function(act)
      local latest = act.actor[invitation] or refuse("You have no invitation.", "no_invitation")
      if act.words and name_key(act.words) ~= name_key(latest.by) then
        refuse("Your latest invitation is from " .. latest.by .. ".", "other_invitation")
      end
      if act.actor[type] then refuse("Leave your " .. type .. " first.", "in_" .. type) end
      act.actor[invitation] = nil
      act.actor:send(
        service(type, latest.key),
        type .. "-accept",
        { token = latest.token, name = act.actor.name }
      )
    end
  )
  command(
    "leave",
    type .. " leave",
    "Leave your " .. type .. ".",
    function(act) ask(act, type, "leave") end
  )
  command(
    "kick",
    type .. " kick <words>",
    "Put out a member of lower rank.",
    function(act) ask(act, type, "kick", { name = act.words }) end
  )
  for name, change in pairs { promote = 1, demote = -1 } do
    command(
      name,
      type .. " " .. name .. " <words>",
      "Change a member's rank, if you lead.",
      function(act) ask(act, type, "rank", { name = act.words, change = change }) end
    )
  end
end

for _, type in ipairs { "party", "guild" } do
  declare_service(type)
  declare_players(type)
  channel(type) {
    audience = "group",
    history = 50,
    say = type:sub(1, 1) .. "say <words>",
    who = type .. " online",
    recall = type .. " history",
  }
end

library.verb("guild-found", {
  forms = "guild found <words>",
  help = "Found a guild of that name.",
  speech = true,
  run = function(act)
    if act.actor.guild then refuse("Leave your guild first.", "in_guild") end
    if not act.words:match("^%a[%a ']+$") or #act.words > 32 then
      refuse("A guild's name has 2 to 32 letters and blanks.", "bad_name")
    end
    act.actor:send(
      service("guild", act.words:lower()),
      "guild-found",
      { title = act.words, name = act.actor.name }
    )
  end,
})

-- The guild's bank ------------------------------------------------------------------------------

local function stock_of(self)
  local counts, goods = {}, {}
  for _, thing in ipairs(self:all()) do
    if thing.holder == self then
      counts[thing.kind] = (counts[thing.kind] or 0) + (thing.count or 1)
    end
  end
  for kind, count in pairs(counts) do
    goods[#goods + 1] = { kind = kind, count = count }
  end
  return goods, counts
end

-- Unlike `take`, it leaves subkinds, and what is in a container.
local function pick(self, kind, count)
  local things = {}
  for _, thing in ipairs(self:all(kind)) do
    if count > 0 and thing.kind == kind and thing.holder == self then
      things[#things + 1] = (thing.count or 1) > count and thing:split(count) or thing
      count = count - (things[#things].count or 1)
    end
  end
  return things
end

local function report_stock(self, to)
  local goods = stock_of(self)
  library.tell(self, to, "guild_bank", goods, "The bank has " .. library.goods_text(goods) .. ".")
end

service "guild" {
  messages = {
    ["guild-deposit"] = function(self, message)
      require_rank(self, message, MEMBER)
      if #self:all() > 1000 then refuse("The bank is full.") end
      report_stock(self, message.from)
    end,
    ["guild-bank"] = function(self, message)
      require_rank(self, message, MEMBER)
      report_stock(self, message.from)
    end,
    ["guild-withdraw"] = function(self, message)
      require_rank(self, message, OFFICER)
      local _, counts = stock_of(self)
      local word = message.data.kind
      local kind = counts[word] and word or word:gsub("s$", "")
      if (counts[kind] or 0) < message.data.count then refuse("The bank has not so many.") end
      self:send(message.from, "guild-goods", nil, pick(self, kind, message.data.count))
    end,
  },
  returned = {
    ["guild-goods"] = function(self, message)
      library.tell(
        self,
        message.to,
        "refused",
        { request = "guild-withdraw" },
        "You cannot carry that."
      )
    end,
  },
}

players {
  messages = {
    ["guild-goods"] = function(self, message)
      local goods = library.goods(message.things)
      self:notify("guild_withdrawal", goods, "You withdraw " .. library.goods_text(goods) .. ".")
    end,
  },
}

library.requests { "guild-deposit", "guild-bank", "guild-withdraw" }

library.verb("guild-bank", {
  forms = "guild bank",
  help = "List what your guild's bank has.",
  run = function(act) ask(act, "guild", "bank") end,
})

library.verb("guild-deposit", {
  forms = "guild deposit <things>",
  help = "Put something in your guild's bank.",
  object = "carried",
  run = function(act) ask(act, "guild", "deposit", nil, library.parcel(act, { act.object })) end,
})

library.verb("guild-withdraw", {
  forms = "guild withdraw <words>",
  help = "Take a number of some kind of thing from the bank, if you are an officer.",
  run = function(act)
    local count, kind = act.words:match("^(%d+)%s+(.+)$")
    ask(act, "guild", "withdraw", {
      count = library.whole(count or 1, "The number"),
      kind = (kind or act.words):lower():gsub("%s+", "-"),
    })
  end,
})
