-- What the library's modules share. A world's own scripts may change these settings.
library = {
  -- The kind that prices are in.
  coin = "coin",
  -- How many lines a list has at a time.
  page = 20,
  -- How many entities a letter or a lot may have, with all that is in them.
  max_parcel = 50,
}

function library.words(text)
  local words = {}
  for word in (text or ""):gmatch("%S+") do
    words[#words + 1] = word
  end
  return words
end

-- The first word, and the rest.
function library.first_word(text) return (text or ""):match("^%s*(%S*)%s*(.-)%s*$") end

-- The player's name that a line starts with, and the rest. The name is one word, or is in quotes.
function library.leading_name(text)
  local name, rest = (text or ""):match('^%s*"([^"]+)"%s*(.-)%s*$')
  if name then return name, rest end
  return library.first_word(text)
end

function library.whole(value, what)
  local number = math.tointeger(tonumber(value))
  if not number or number < 1 or number > 1e9 then
    refuse(what .. " must be a whole number above 0.", "bad_number")
  end
  return number
end

function library.size(map)
  local size = 0
  for _ in pairs(map or {}) do
    size = size + 1
  end
  return size
end

function library.token()
  return string.format("%08x%08x", math.random(0, 0xffffffff), math.random(0, 0xffffffff))
end

-- Declares a verb that only players can use.
function library.verb(name, definition)
  local run = definition.run
  definition.run = function(act)
    if not act.actor.player then refuse() end
    return run(act)
  end
  verb(name)(definition)
end

-- Things ----------------------------------------------------------------------------------------

function library.carried(act, thing)
  local outermost = thing
  while outermost.holder do
    outermost = outermost.holder
  end
  if outermost ~= act.actor or thing == act.actor then
    refuse("You are not carrying " .. thing .. ".", "not_carried")
  end
  return thing
end

-- Refuses unless the actor can send these.
function library.parcel(act, things)
  local seen = {}
  for _, thing in ipairs(things) do
    for _, each in ipairs {
      library.carried(act, thing),
      table.unpack(thing:all(), 1, library.max_parcel),
    } do
      if seen[each] then refuse("That is attached twice.", "twice") end
      seen[each] = true
    end
  end
  if library.size(seen) > library.max_parcel then
    refuse("That is too many things at once.", "too_many")
  end
  return things
end

function library.is_here(entity) return entity:id() ~= entity end

-- Those of some stored references that are still good. A reload may have removed a thing's kind.
function library.present(things)
  local present = {}
  for _, thing in ipairs(things) do
    if library.is_here(thing) then present[#present + 1] = thing end
  end
  return present
end

-- A mark of its own keeps each stack from merging, so that a reference to it lasts.
function library.keep(things)
  for _, thing in ipairs(things) do
    thing.marked_for = library.token()
  end
  return things
end

function library.release(things)
  things = library.present(things)
  for _, thing in ipairs(things) do
    thing.marked_for = nil
  end
  return things
end

-- What a client is told of things that it cannot perceive.
function library.goods(things)
  local goods = {}
  for i, thing in ipairs(things) do
    goods[i] = { kind = thing.kind, count = thing.count or 1 }
  end
  return goods
end

function library.goods_text(goods)
  local parts = {}
  for i, each in ipairs(goods) do
    parts[i] = each.kind:gsub("-", " ") .. (each.count > 1 and " x" .. each.count or "")
  end
  return #parts > 0 and table.concat(parts, ", ") or "nothing"
end

-- Players, wherever they are --------------------------------------------------------------------

function library.same_name(a, b) return name_key(a) == name_key(b) end

-- Refuses what could be no player's name.
function library.player_name(text)
  local key = name_key(text:match('^"(.+)"$') or text)
  if #key > 128 or not key:match("^[^#]") then refuse("Give one player's name.", "bad_name") end
  return key
end

-- For a service's `export`: what `describe` makes of a page of its index, and whether more follow.
function library.export_page(self, page, size, describe)
  local described = {}
  for _, entry in ipairs(self.index:range((page - 1) * size + 1, size)) do
    described[#described + 1] = describe(entry)
  end
  return described, page * size < self.index:size()
end

-- A note that waits for a player who is away.
function library.tell(sender, to, name, data, text)
  sender:send(to, "note", { name = name, data = data, text = text })
end

-- When one of these messages comes back to a player, the player is told why.
function library.requests(names)
  local returned = {}
  for _, name in ipairs(names) do
    returned[name] = function(self, message)
      local text = message.refusal or "That could not be done."
      self:notify("refused", { request = message.name, reason = message.reason, text = text }, text)
    end
  end
  players { returned = returned }
end

local function entry_of(name) return service("directory", library.player_name(name)) end

-- Sends to the service of that type whose key is a named player's id. Its `data.asker` is the id of
-- the player who asks.
function library.forward(actor, player_name, type, name, data, things)
  actor:send(entry_of(player_name), "forward", { type = type, name = name, data = data }, things)
end

service "directory" {
  messages = {
    register = function(self, message) self.owner = message.from end,
    unregister = function(self, message)
      if self.owner == message.from then self.owner = nil end
    end,
    forward = function(self, message)
      if not self.owner then refuse("No player has that name.") end
      local data = message.data.data
      data.asker = message.from
      self:send(service(message.data.type, self.owner), message.data.name, data, message.things)
    end,
  },
}

players {
  login = function(self)
    if not self.in_directory then self:send(entry_of(self.name), "register") end
    self.in_directory = true
  end,
  deleted = function(self)
    self:send(entry_of(self.name), "unregister")
    self.in_directory = nil
  end,
  messages = {
    note = function(self, message)
      self:notify(message.data.name, message.data.data, message.data.text)
    end,
  },
}

library.requests { "forward" }
