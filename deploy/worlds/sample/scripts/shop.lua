-- A stall, and the pedlar who keeps it. A trade is a few moves in a row. Nothing here takes care to
-- undo half of one: if a move does not fit or the node dies, none of them has happened.

---@param count integer
---@return string
local function coins(count) return count == 1 and "1 coin" or count .. " coins" end

---@param customer Entity
---@return Entity pedlar
---@return Entity stall
local function shop(customer)
  local pedlar, stall = here:find("pedlar"), here:find("stall")
  if not (pedlar and stall) then refuse("Nobody is trading here.") end
  if assert(pedlar):blame(customer) >= 0.2 then refuse("She will have nothing to do with you.") end
  return assert(pedlar), assert(stall)
end

---@param payer Entity
---@param payee Entity
---@param price integer
---@return boolean paid
local function pay(payer, payee, price)
  if payer:count_of("coin") < price then return false end
  for _, heap in ipairs(payer:take("coin", price)) do heap:move(payee) end
  return true
end

---With all that is in it, and holders first.
---@param thing Entity
---@return Entity[] wares
local function wares_of(thing)
  local wares = thing:all("ware")
  if thing:is("ware") then table.insert(wares, 1, thing) end
  return wares
end

---Of a ware and of the wares in it. There is none unless each has a whole price of at least zero.
---Nor is there for a ware in disguise, which its price would give away.
---@param ware Entity
---@return integer?
local function price_of(ware)
  if not ware:is("ware") or not ware:seems_to_be(ware.kind) then return nil end
  local sum = 0
  for _, each in ipairs(wares_of(ware)) do
    local price = type(each.price) == "number" and math.tointeger(each.price)
    if not price or price < 0 then return nil end
    sum = sum + price
  end
  return sum
end

---@param thing Entity
---@return boolean
local function on_stall(thing)
  return thing.holder ~= nil and (thing.holder:is("stall") or on_stall(thing.holder))
end

---Whether it is a ware, or is in one as wine is in a bottle.
---@param thing Entity?
---@return boolean
local function part_of_ware(thing)
  return thing ~= nil and (thing:is("ware") or part_of_ware(thing.holder))
end

verb "prices" {
  forms = { "prices" },
  help = "Ask a pedlar what things cost.",
  run = function(act)
    local pedlar, stall = shop(act.actor)
    local prices, list = {}, {}
    for _, ware in ipairs(stall:all("ware")) do
      local price = not part_of_ware(ware.holder) and price_of(ware)
      if price then prices[ware.kind] = price end
    end
    for name, price in pairs(prices) do list[#list + 1] = "a " .. name .. " is " .. coins(price) end
    pedlar:say(#list == 0 and "Sold out!" or "For you, " .. table.concat(list, ", ") .. ".")
  end,
}

verb "buy" {
  forms = { "buy <thing>" },
  help = "Pay for something on a stall.",
  narration = "{subject} buy{s} {object}.",
  object = "lying",
  run = function(act)
    local pedlar = shop(act.actor)
    local ware = assert(act.object)
    local price = on_stall(ware) and price_of(ware)
    if not price then return refuse(ware .. " is not for sale.") end
    if not pay(act.actor, pedlar, price) then
      refuse(ware .. " costs " .. coins(price) .. ", which you do not have.")
    end
    ware:move(act.actor)
    for _, each in ipairs(wares_of(ware)) do each.mass_when_sold = each.mass end
    return "You pay " .. coins(price) .. "."
  end,
}

verb "sell" {
  forms = { "sell <things>" },
  help = "Return something to a stall, for its price.",
  narration = "{subject} sell{s} {object}.",
  object = "carried",
  run = function(act)
    local pedlar, stall = shop(act.actor)
    local ware = assert(act.object)
    if ware.holder ~= act.actor then refuse("You are not holding " .. ware .. ".") end
    local price = price_of(ware)
    if not price then return refuse("Nobody here wants " .. ware .. ".") end
    for _, each in ipairs(wares_of(ware)) do
      if each.mass < (each.mass_when_sold or 0) then refuse("Some of " .. ware .. " is gone.") end
      if each.used then refuse("She will not take back what has been used.") end
    end
    ware:move(stall)
    if not pay(pedlar, act.actor, price) then refuse("She cannot pay for " .. ware .. ".") end
    return "You get " .. coins(price) .. "."
  end,
}

---Refuses a command that would use up or carry off a ware on the stall, or whatever holds one.
---@param act Act
local function guard(_, act)
  for _, thing in pairs { act.object, act.target } do
    local stocked = thing:is("stall") or on_stall(thing)
    -- What is taken out of a holder is the object, so the holder itself is not at stake.
    local at_stake = thing == act.object or act.verb == "fill" or act.verb == "pour"
    if stocked and at_stake and (part_of_ware(thing) or thing:find("ware")) then
      local what = thing:is("ware") and thing or part_of_ware(thing) and "that"
      refuse("You must buy " .. (what or "what is in " .. thing) .. " first.")
    end
  end
end

local guards = {}
for _, name in ipairs {
  "drink", "eat", "extinguish", "fill", "light", "pour", "push", "put", "take", "use",
} do
  guards[name] = guard
end

-- The wine in a bottle is no ware, and nor is a basket of buns, so the guards are on the customer.
kind "creature" { tries = guards }
-- For one whose kind does not inherit from that.
kind "ware" { before = guards }
