local function command(name, run)
  verb(name) { forms = { name, name .. " <words>" }, secret = true, run = run }
end

-- Data
players { knows = { "stats", "favourite" } }
command("train", function(act)
  act.actor.stats = act.actor.stats or { skills = {} }
  table.insert(act.actor.stats.skills, act.words)
  if act.words == "sloth" then refuse("Not that.", "bad_skill", { allowed = { "sword" } }) end
end)
command("hoard", function(act) act.actor.stats = { ("x"):rep(20000) } end)
command("loop", function(act)
  local stats = {}
  stats.stats = stats
  act.actor.stats = stats
end)
command("favour", function(act) act.actor.favourite = here:find(act.words) end)
command("forge", function(act) act.actor.favourite = here:create("sword") end)
command("name-it", function(act) return act.actor.favourite.kind end)
command("echo", function(act) return "Echo.", act.data end)
command("whoami", function(act) return "You.", { id = act.actor:id() } end)

-- Messages
local function log(self, message)
  self:notify("got", { name = message.name, data = message.data, things = #message.things })
end
players {
  messages = { gift = log, unwanted = function() refuse("No, thanks.") end },
  returned = {
    gift = function(self, message) self:notify("back", { reason = message.reason }) end,
    unwanted = function(self, message)
      self:notify("back", { reason = message.reason, refusal = message.refusal })
    end,
  },
}
command("count", function(act)
  for n = 1, 50 do
    act.actor:send(player_named(act.words), "gift", n)
  end
end)
command(
  "pay",
  function(act) act.actor:send(player_named(act.words), "gift", nil, act.actor:take("coin", 7)) end
)
command("push-on", function(act)
  local coins = act.actor:take("coin", 7)
  act.actor:send(player_named(act.words), "unwanted", nil, coins)
end)
command("regret", function(act)
  act.actor:send(player_named(act.words), "gift", nil, act.actor:take("coin", 7))
  refuse("On second thoughts, no.")
end)
command(
  "heave",
  function(act) act.actor:send(player_named(act.words), "gift", nil, here:find("boulder")) end
)

command(
  "swallow",
  function(act) act.actor:send(here:find("sword"), "gift", nil, here:find("sword")) end
)
command("conjure", function(act) here:create(act.words) end)

-- Services
service "counter" {
  start = function(self) self:every("day", "day 04:00") end,
  timers = { day = function(self) self.days = (self.days or 0) + 1 end },
  messages = {
    add = function(self, message) self.total = (self.total or 0) + message.data.n end,
    report = function(self, message)
      self:send(message.from, "gift", { total = self.total, days = self.days })
    end,
    bounce = function(self)
      self.total = (self.total or 0) + 1
      self:send(self, "bounce")
    end,
  },
}
command("report", function(act) act.actor:send(service("counter", act.words), "report") end)

-- Instances
command("delve", function(act) act.actor:enter("crypt", act.words) end)
command("where", function() return "Here.", { instance = here:instance() } end)
command("blink", function(act) act.actor:teleport(act.words) end)
place "crypt" {
  on = { appear = function(_, event) event.subject:notify("welcome", here:instance()) end },
}
