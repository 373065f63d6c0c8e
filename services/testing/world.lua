-- A test's players, its clock and its operator. See docs/testing.md.
local native = ...
local fail, show = native.fail, native.show

-- Players.

-- By player: its number, and what it has been sent but the test has yet to ask for.
local clients = {}
local methods = {}

local function fetch(client, sort)
  local fresh, kept = native.received(client.number, sort), client[sort]
  table.move(fresh, 1, #fresh, #kept + 1, kept)
  return fresh
end

-- Takes those whose `field` is `wanted`, or with no `wanted` all, and keeps the rest.
local function take(client, sort, field, wanted)
  fetch(client, sort)
  local taken, kept = {}, {}
  for _, item in ipairs(client[sort]) do
    table.insert((wanted == nil or item[field] == wanted) and taken or kept, item)
  end
  client[sort] = kept
  return taken
end

local function reference(party, role)
  if party == nil then return nil end
  if type(party) == "string" or clients[party] then return { name = party.name or party } end
  if type(party) == "table" and party.handle then return { handle = party.handle } end
  fail("%s must be a name, a player or a thing of the scene, not %s", role, show(party))
end

local function order_of(command)
  local order = {}
  for key, value in pairs(command) do order[key] = value end
  order.object = reference(order.object, "object")
  order.target = reference(order.target, "target")
  local at = order.position
  if type(at) == "table" and at[1] then order.position = { x = at[1], y = at[2], z = at[3] } end
  return order
end

local function submit(client, command)
  if type(command) ~= "string" and type(command) ~= "table" then
    fail("a command is a line or a table, not %s", show(command))
  end
  fetch(client, "lines")
  local result =
    native.submit(client.number, type(command) == "table" and order_of(command) or command)
  result.command_id = nil
  result.ok = result.outcome == "ok"
  result.text = table.concat(fetch(client, "lines"), "\n")
  return result
end

local function outcome_of(result)
  return result.outcome .. (result.code and ", " .. result.code or "") .. ": "
    .. show(result.message or result.text)
end

methods.try = submit

function methods.must(client, command)
  local result = submit(client, command)
  if result.ok then return result end
  fail("expected %s's %s to succeed, but it was %s", client.name, show(command), outcome_of(result))
end

function methods.cannot(client, command, why)
  if why ~= nil and type(why) ~= "string" then fail("the reason must be a text") end
  local result = submit(client, command)
  local as_said = not why or why == result.code or why == result.outcome
    or (result.message or ""):find(why, 1, true)
  -- A slip in the test's own line must not pass for a refusal.
  local misread = result.outcome == "unknown_verb" or result.outcome == "bad_syntax"
  if not result.ok and as_said and (why or not misread) then return result end
  fail("expected %s's %s to be refused%s, but it was %s", client.name, show(command),
    why and " with " .. show(why) or "", outcome_of(result))
end

function methods.read(client) return table.concat(take(client, "lines"), "\n") end
function methods.notes(client, name) return take(client, "notes", "name", name) end
function methods.chat(client, channel) return take(client, "chat", "channel", channel) end
function methods.events(client, verb) return take(client, "events", "verb", verb) end
function methods.known(client) return native.received(client.number, "known") or {} end
function methods.scene(client) return native.received(client.number, "scene") end
function methods.surroundings(client) return native.received(client.number, "surroundings") end

function methods.find(client, word)
  if clients[word] then word = word.name end
  if type(word) ~= "string" then fail("find takes a noun or a name, not %s", show(word)) end
  for _, thing in ipairs(methods.scene(client)) do
    if thing.noun == word or thing.name == word then return thing end
  end
  return nil
end

function methods.count(client, kind)
  local kinds, count = native.kinds(kind), 0
  for _, entity in ipairs(admin.inspect(client.id).contents) do
    if kinds[entity.kind] then count = count + math.max(entity.count, 1) end
  end
  return count
end

function methods.login(client) native.login(client.number) end
function methods.logout(client) native.logout(client.number) end
function methods.disconnect(client) native.disconnect(client.number) end

function player(name, options)
  options = options or {}
  if type(options) ~= "table" then fail('write player("Ann", { kind = ..., place = ... })') end
  for key in pairs(options) do
    if key ~= "kind" and key ~= "place" then
      fail("player takes no %s, only kind and place", show(key))
    end
  end
  local number, id = native.player(name, options.kind, options.place)
  local self = { name = name, id = id }
  local client =
    { number = number, name = name, id = id, lines = {}, notes = {}, chat = {}, events = {} }
  clients[self] = client
  for key, method in pairs(methods) do
    self[key] = function(given, ...)
      if given ~= self then fail("write a colon before %s, not a dot", key) end
      return method(client, ...)
    end
  end
  return self
end

-- Time.

function minutes(count) return count * 60 end
function hours(count) return count * 3600 end
function days(count) return count * 86400 end
function weeks(count) return count * 604800 end

now = native.now
function wait(seconds) native.wait(seconds) end
function skip(seconds) native.restart(seconds) end
function restart() native.restart(0) end
function crash(seconds) native.crash(seconds or 0) end

-- The operator.

local function subject_of(subject)
  local id = type(subject) == "table" and subject.id or subject
  if type(id) == "string" or math.type(id) == "integer" then return tostring(id) end
  fail("expected a player, a Place's key or an entity's id, but found %s", show(subject))
end

local function account_of(who) return clients[who] and who.name or who end

local function settled(response)
  native.wait()
  return response
end

admin = {}

function admin.spawn(kind, into, count)
  if count == 0 then return {} end
  return settled(native.spawn { kind = kind, into = subject_of(into), count = count }).ids
end

function admin.teleport(subject, place)
  settled(native.teleport { subject = subject_of(subject), place = place })
end

function admin.inspect(subject)
  local response = native.inspect { subject = subject_of(subject) }
  local contents = response.entities
  -- A Place has no report of its own.
  local report = response.place ~= subject and table.remove(contents, 1) or {}
  report.place, report.contents, report.mind = response.place, contents, response.mind
  return report
end

function admin.send(to, name, data, key)
  return settled(native.send { to = subject_of(to), name = name, data = data, key = key })
end

function admin.mute(who, seconds, reason)
  local until_ms = seconds and math.floor((native.now() + seconds) * 1000)
  settled(native.mute { name = account_of(who), mute = { until_ms = until_ms, reason = reason } })
end

function admin.unmute(who) settled(native.mute { name = account_of(who) }) end

function admin.delete_account(who)
  -- It fails if the player is not connected.
  pcall(native.kick, { name = account_of(who) })
  local id = clients[who] and who.id or native.inspect({ subject = who }).entities[1].id
  settled(native.delete_character { character = id })
end

function admin.export(who) return native.export({ name = account_of(who) }).characters[1] end

total = native.total
