-- A shopkeeper trades wherever it is, with anybody whom it has not seen or heard to be a villain.
-- What each one sells and buys is in stock.lua.

local GRAVE_BLAME = 0.2

---@param customer Entity
---@return Entity keeper
---@return table shop
local function shop_for(customer)
  for _, keeper in ipairs(here:all("mob")) do
    local shop = SHOPS[keeper.kind]
    if shop and keeper:blame(customer) >= GRAVE_BLAME then refuse("You are not welcome here.") end
    if shop then return keeper, shop end
  end
  return refuse("Nobody is trading here.")
end

---@param known string
---@param words string
---@return boolean
local function has_all(known, words)
  for word in words:lower():gmatch("%S+") do
    if not (" " .. known:lower() .. " "):find(" " .. word .. " ", 1, true) then return false end
  end
  return true
end

---One that is listed by those words comes before one that only answers to them.
---@param shop table
---@param words string
---@return table ware
local function ware_called(shop, words)
  for _, ware in ipairs(shop.sells) do
    if has_all(ware.name, words) then return ware end
  end
  for _, ware in ipairs(shop.sells) do
    if has_all(ware.words .. " " .. ware.name, words) then return ware end
  end
  return refuse("That is not for sale here.")
end

verb "list" {
  forms = { "list" },
  help = "See what a shopkeeper sells.",
  run = function(act)
    local _, shop = shop_for(act.actor)
    local offers = {}
    for i, ware in ipairs(shop.sells) do
      offers[i] = ware.name .. " for " .. ware.price .. " gold"
    end
    if #offers == 0 then return "Nothing is for sale." end
    return "For sale: " .. table.concat(offers, ", ") .. "."
  end,
}

verb "buy" {
  forms = { "buy <words>" },
  help = "Buy something that a shopkeeper lists.",
  run = function(act)
    local keeper, shop = shop_for(act.actor)
    local ware = ware_called(shop, act.words)
    if act.actor.gold < ware.price then refuse("You do not have " .. ware.price .. " gold.") end
    act.actor.gold = act.actor.gold - ware.price
    keeper:show("serve", { target = act.actor, object = act.actor:create(ware.kind) })
    return "You pay " .. ware.price .. " gold."
  end,
}

verb "serve" { narration = "{subject} sell{s} {object} to {whom}." }

verb "sell" {
  forms = { "sell <things>" },
  help = "Sell something to a shopkeeper who deals in its sort.",
  narration = "{subject} sell{s} {object}.",
  object = "carried",
  run = function(act)
    local _, shop = shop_for(act.actor)
    local thing = assert(act.object)
    if thing.holder ~= act.actor then refuse("You are not holding " .. thing .. ".") end
    local price = shop.buys[thing.sort or ""] and math.floor(thing.cost * shop.pays) or 0
    if price == 0 then refuse("Nobody here wants " .. thing .. ".") end
    if thing:find("item") then refuse("Empty " .. thing .. " first.") end
    thing:destroy()
    act.actor.gold = act.actor.gold + price
    return "You get " .. price .. " gold."
  end,
}
