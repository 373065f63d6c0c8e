library.coin = "gold"
library.auction_seconds = 8

verb "delve" {
  forms = { "delve <words>" },
  help = "Enter a copy of the vault.",
  run = function(act) act.actor:enter("vault", act.words) end,
}

verb "surface" {
  forms = { "surface" },
  help = "Go to the field.",
  run = function(act) act.actor:teleport("field") end,
}

-- Goods keep moving: dealers collect their mail, and bid for whatever is listed.
players {
  messages = {
    ["mail-arrived"] = function(self, message)
      self:send(message.from, "mail-take", { number = message.data.number })
      self:send(message.from, "mail-delete", { number = message.data.number })
    end,
    note = function(self, message)
      if message.data.name ~= "auction_listed" then return end
      for _, name in ipairs { "broker", "banker", "factor" } do
        self:send(player_named(name), "lot", message.data.data.lot)
      end
    end,
    lot = function(self, message)
      local bid = math.random(9)
      self:send(
        "auctions/house",
        "auction-bid",
        { lot = message.data, bid = bid },
        self:take("gold", bid)
      )
    end,
  },
}

-- A numbered message goes to a service and back. It is a fault if one is repeated or overtaken.
local function follow(self, property, number)
  assert(
    number == (self[property] or 0) + 1,
    "message " .. number .. " came after " .. (self[property] or 0)
  )
  self[property] = number
end

verb "tally" {
  forms = { "tally" },
  help = "Send the next number.",
  run = function(act)
    act.actor.tallied = (act.actor.tallied or 0) + 1
    act.actor:send(service("ledger", act.actor), "tally", act.actor.tallied)
  end,
}

service "ledger" {
  messages = {
    tally = function(self, message)
      follow(self, "last", message.data)
      self:send(message.from, "tally", message.data)
    end,
  },
}

players { messages = { tally = function(self, message) follow(self, "echoed", message.data) end } }
