-- A trade between two players who stand together. Any change undoes both confirmations, and the
-- exchange is one commit.
library.trade_range = 5

local MAX_OFFERS = 12

local is_here = library.is_here

local function goods_of(trade)
  local goods = {}
  for i, offer in ipairs(trade.offers) do
    goods[i] = { kind = offer.kind, count = offer.count }
  end
  return goods
end

-- Nil unless the other is here, and is trading with this one.
local function partner_of(player)
  local other = player.trade and player.trade.with
  if other and is_here(other) and other.trade and other.trade.with == player then return other end
end

local function require_partner(player)
  local other = partner_of(player) or refuse("You are not trading.", "not_trading")
  if player:distance(other) > library.trade_range then
    refuse("You are too far apart.", "too_far")
  end
  return other
end

local function show(player, other)
  local mine, theirs = goods_of(player.trade), goods_of(other.trade)
  player:notify(
    "trade",
    {
      with = other,
      mine = mine,
      theirs = theirs,
      confirmed = player.trade.confirmed,
      they_confirmed = other.trade.confirmed,
    },
    "You offer "
      .. library.goods_text(mine)
      .. ", for "
      .. library.goods_text(theirs)
      .. "."
      .. (other.trade.confirmed and " They have confirmed." or "")
  )
end

local function finish(player, done, text)
  for _, offer in ipairs(player.trade.offers) do
    if is_here(offer.thing) then offer.thing.marked_for = nil end
  end
  player.trade = nil
  player:notify("trade_ended", { done = done }, text)
end

local function cancel(player)
  local other = partner_of(player)
  if other then finish(other, false, "The trade is off.") end
  if player.trade then finish(player, false, "The trade is off.") end
end

local function is_as_offered(player)
  for _, offer in ipairs(player.trade.offers) do
    local thing = offer.thing
    if
      not is_here(thing)
      or thing.holder ~= player
      or (thing.count or 1) ~= offer.count
      or #thing:all() > 0
    then
      return false
    end
  end
  return true
end

players { logout = cancel }

library.verb("trade", {
  forms = "trade with <target>",
  help = "Propose a trade, or agree to open one.",
  target = "creature",
  range = "any",
  run = function(act)
    local player, other = act.actor, act.target
    if player:distance(other) > library.trade_range then
      refuse("You are too far apart.", "too_far")
    end
    -- A creature, a block and a player who never answers all look alike.
    if other == player or partner_of(player) == other then
      refuse("You cannot trade so.", "bad_partner")
    end
    cancel(player)
    player.trade = { with = other, offers = {}, confirmed = false }
    if partner_of(player) then
      -- It may have confirmed what this one offered before going away.
      other.trade.confirmed = false
      show(player, other)
      return show(other, player)
    end
    if other.player and not other:blocks(player.name) then
      other:notify(
        "trade_request",
        { with = player },
        'Somebody would trade with you. Type "trade with" and whom.'
      )
    end
    return "You propose a trade to " .. other .. "."
  end,
})

library.verb("trade-show", {
  forms = { "trade", "trade show" },
  help = "Show the trade as it stands.",
  run = function(act)
    show(act.actor, partner_of(act.actor) or refuse("You are not trading.", "not_trading"))
  end,
})

library.verb("trade-offer", {
  forms = "trade offer <things>",
  help = "Add something to your side of the trade.",
  object = "carried",
  run = function(act)
    local player, thing = act.actor, act.object
    local other = require_partner(player)
    if thing.holder ~= player or #thing:all() > 0 then
      refuse("Offer only what is in your hands, and empty.", "not_carried")
    end
    for _, offer in ipairs(player.trade.offers) do
      if offer.thing == thing then refuse("That is on offer already.", "offered") end
    end
    if #player.trade.offers >= MAX_OFFERS then refuse("You can offer no more.", "too_many") end
    thing.marked_for = library.token()
    table.insert(
      player.trade.offers,
      { thing = thing, kind = thing.kind, count = thing.count or 1 }
    )
    player.trade.confirmed, other.trade.confirmed = false, false
    show(player, other)
    show(other, player)
  end,
})

library.verb("trade-confirm", {
  forms = "trade confirm",
  help = "Agree to the trade as it stands.",
  run = function(act)
    local player = act.actor
    local other = require_partner(player)
    if not is_as_offered(player) or not is_as_offered(other) then return cancel(player) end
    player.trade.confirmed = true
    if not other.trade.confirmed then
      show(player, other)
      return show(other, player)
    end
    -- All is put down first, so that what is given makes room for what is got.
    for _, side in ipairs { player, other } do
      for _, offer in ipairs(side.trade.offers) do
        offer.thing:move(here)
      end
    end
    for _, offer in ipairs(player.trade.offers) do
      offer.thing:move(other)
    end
    for _, offer in ipairs(other.trade.offers) do
      offer.thing:move(player)
    end
    finish(player, true, "The trade is done.")
    finish(other, true, "The trade is done.")
  end,
})

library.verb("trade-cancel", {
  forms = "trade cancel",
  help = "Call the trade off.",
  run = function(act)
    if not act.actor.trade then refuse("You are not trading.", "not_trading") end
    cancel(act.actor)
  end,
})
