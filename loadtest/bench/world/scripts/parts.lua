-- A bot's words are a stamp, and then the name of the next bot. Somebody gets the stamp back.
local function command(name, run)
  verb(name) {
    forms = name .. " <words>",
    secret = true,
    run = function(act) run(act.actor, act.words:match("(%S+) (%S+)")) end,
  }
end

players { messages = { stamp = function(self, message) self:notify("stamp", message.data) end } }

command("ping", function(bot, stamp, other) bot:send(player_named(other), "stamp", stamp) end)

channel "ooc" { say = "ooc <words>" }

command("delve", function(bot, stamp) bot:enter("crypt", stamp) end)
place "crypt" {
  on = {
    appear = function(_, event)
      if event.subject and event.subject.player then
        event.subject:notify("stamp", here:instance())
      end
    end,
  },
}

command("enrol", function(bot, stamp) bot:send("board/all", "fill", stamp) end)
command("rank", function(bot, stamp) bot:send("board/all", "rank", stamp) end)
service "board" {
  messages = {
    fill = function(self, message)
      for _ = 1, 100 do
        self.index:set(self.index:size() + 1, math.random(1000000))
      end
      self:send(message.from, "stamp", message.data)
    end,
    rank = function(self, message)
      local member = math.random(self.index:size())
      self.index:set(member, math.random(1000000))
      assert(self.index:range(self.index:rank(member), 1)[1].member == member)
      self:send(message.from, "stamp", message.data)
    end,
  },
}
