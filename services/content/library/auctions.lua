-- An auction house. It holds each lot and its best bid, and needs the module `mail` to settle.
library.auction_seconds = 24 * 3600
library.max_lots = 2000

local HOUSE = "auctions/house"
local SENDER = "the auction house"

local function pay(self, to, text, things)
  library.mail(self, to, SENDER, text, library.release(things))
end

-- The index is in order of ending, soonest first.
local function schedule(self)
  local next_lot = self.index:range(1, 1)[1]
  if next_lot then self:schedule("settle", math.max(0.1, -next_lot.score - now())) end
end

local function settle(self, number, lot)
  local what = "Lot " .. number .. ", " .. library.goods_text(lot.goods)
  if lot.bidder and #library.present(lot.things) == 0 then
    pay(self, lot.bidder, what .. ", is no more.", lot.coins)
  elseif lot.bidder then
    pay(self, lot.bidder, what .. ", is yours.", lot.things)
    pay(self, lot.seller, what .. ", has sold for " .. lot.bid .. ".", lot.coins)
  else
    pay(self, lot.seller, what .. ", has not sold.", lot.things)
  end
  self.index:remove(number)
end

local function least_bid(lot) return lot.bidder and lot.bid + 1 or lot.reserve end

service "auctions" {
  -- Four of the largest lots fit in a page.
  export = function(self, player, page)
    return library.export_page(self, page, 4, function(entry)
      local lot = entry.data
      if lot.seller ~= player and lot.bidder ~= player then return end
      return {
        lot = entry.member,
        role = lot.seller == player and "seller" or "bidder",
        goods = lot.goods,
        bid = lot.bid,
        ends = -entry.score,
      }
    end)
  end,
  messages = {
    -- A deleted seller's lots end now. That changes no rank that is yet to be looked at.
    ["auction-forget"] = function(self, message)
      local seller, first = message.data.seller, message.data.first
      for _, entry in ipairs(self.index:range(first, 200)) do
        if entry.data.seller == seller and -entry.score > now() then
          self.index:set(entry.member, -now(), entry.data)
        end
      end
      if first + 200 <= self.index:size() then
        return self:send(self, "auction-forget", { seller = seller, first = first + 200 })
      end
      schedule(self)
    end,
    ["auction-sell"] = function(self, message)
      if self.index:size() >= library.max_lots then refuse("The auction house is full.") end
      self.last = (self.last or 0) + 1
      self.index:set(self.last, -(now() + library.auction_seconds), {
        seller = message.from,
        reserve = message.data.reserve,
        goods = library.goods(message.things),
        things = library.keep(message.things),
      })
      schedule(self)
      library.tell(
        self,
        message.from,
        "auction_listed",
        { lot = self.last },
        "That is lot " .. self.last .. "."
      )
    end,
    ["auction-bid"] = function(self, message)
      local number, bid = message.data.lot, message.data.bid
      local score, lot = self.index:get(number)
      if not lot or -score <= now() then refuse("There is no such lot.") end
      if lot.seller == message.from then refuse("That lot is your own.") end
      if bid < least_bid(lot) then refuse("Bid at least " .. least_bid(lot) .. ".") end
      if lot.bidder then
        pay(self, lot.bidder, "You have been outbid for lot " .. number .. ".", lot.coins)
      end
      lot.bidder, lot.bid, lot.coins = message.from, bid, library.keep(message.things)
      self.index:set(number, score, lot)
      library.tell(
        self,
        message.from,
        "auction_bid",
        message.data,
        "Yours is the best bid for lot " .. number .. "."
      )
    end,
    ["auction-list"] = function(self, message)
      local lots, lines = {}, {}
      for i, entry in
        ipairs(self.index:range((message.data.page - 1) * library.page + 1, library.page))
      do
        local lot = entry.data
        lots[i] =
          { lot = entry.member, goods = lot.goods, least_bid = least_bid(lot), ends = -entry.score }
        lines[i] = string.format(
          "%d. %s, from %d, for %d min more",
          entry.member,
          library.goods_text(lot.goods),
          least_bid(lot),
          math.ceil((-entry.score - now()) / 60)
        )
      end
      library.tell(
        self,
        message.from,
        "auctions",
        { size = self.index:size(), lots = lots },
        #lines > 0 and table.concat(lines, "\n") or "Nothing is for sale."
      )
    end,
  },
  timers = {
    settle = function(self)
      for _, entry in ipairs(self.index:range(1, 5)) do
        if -entry.score <= now() then settle(self, entry.member, entry.data) end
      end
      schedule(self)
    end,
  },
}

players {
  deleted = function(self)
    self:send(HOUSE, "auction-forget", { seller = self:id(), first = 1 })
  end,
  export = function() return { auctions = service("auctions", "house") } end,
}

library.requests { "auction-sell", "auction-bid" }

library.verb("auction-list", {
  forms = { "auctions", "auctions <words>" },
  help = "List the lots that end soonest, or a later page of them.",
  run = function(act)
    act.actor:send(HOUSE, "auction-list", { page = library.whole(act.words or 1, "A page") })
  end,
})

library.verb("auction", {
  forms = "auction <thing> for <words>",
  help = "Put something up for auction, with the least that you will take.",
  object = "carried",
  run = function(act)
    local reserve = library.whole((library.first_word(act.words)), "The price")
    act.actor:send(
      HOUSE,
      "auction-sell",
      { reserve = reserve },
      library.parcel(act, { act.object })
    )
  end,
})

library.verb("bid", {
  forms = "bid <words>",
  help = 'Bid for a lot: "bid 50 on 3". The coins are held until you are outbid.',
  run = function(act)
    local bid, lot = act.words:match("^(%d+)%D+(%d+)$")
    bid, lot = library.whole(bid, "The bid"), library.whole(lot, "The lot")
    act.actor:send(
      HOUSE,
      "auction-bid",
      { lot = lot, bid = bid },
      act.actor:take(library.coin, bid)
    )
  end,
})
