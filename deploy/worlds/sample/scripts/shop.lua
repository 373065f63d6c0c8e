-- A stall, and the pedlar who keeps it. A trade is a few moves in a row. Nothing here takes care to
-- undo half of one: if a move does not fit or the node dies, none of them has happened.

---@param count integer
---@return string
local function coins(count) return count == 1 and "1 coin" or count .. " coins" end

---@return Entity pedlar
---@return Entity stall
local function shop()
  local pedlar, stall = here:find("pedlar"), here:find("stall")
  if not (pedlar and stall) then refuse("Nobody is trading here.") end
  return assert(pedlar), assert(stall)
end

---@param payer Entity
---@param payee Entity
---@param price integer
---@return boolean paid
local function pay(payer, payee, price)
  local purse = payer:all("coin")
  if #purse < price then return false end
  for i = 1, price do purse[i]:move(payee) end
  return true
end

verb "prices" {
  forms = { "prices" },
  help = "Ask a pedlar what things cost.",
  run = function()
    local pedlar, stall = shop()
    local prices, list = {}, {}
    for _, ware in ipairs(stall:all("ware")) do prices[ware.kind] = ware.price end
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
    local pedlar, stall = shop()
    local ware = assert(act.object)
    if ware.holder ~= stall or not ware:is("ware") then refuse(ware .. " is not for sale.") end
    if not pay(act.actor, pedlar, ware.price) then
      refuse(ware .. " costs " .. coins(ware.price) .. ", which you do not have.")
    end
    ware:move(act.actor)
    return "You pay " .. coins(ware.price) .. "."
  end,
}

verb "sell" {
  forms = { "sell <things>" },
  help = "Return something to a stall, for its price.",
  narration = "{subject} sell{s} {object}.",
  object = "carried",
  run = function(act)
    local pedlar, stall = shop()
    local ware = assert(act.object)
    if ware.holder ~= act.actor then refuse("You are not holding " .. ware .. ".") end
    if not ware:is("ware") then refuse("Nobody here wants " .. ware .. ".") end
    ware:move(stall)
    if not pay(pedlar, act.actor, ware.price) then refuse("She cannot pay for " .. ware .. ".") end
    return "You get " .. coins(ware.price) .. "."
  end,
}

---@param ware Entity
local function guard(ware)
  if ware.holder and ware.holder:is("stall") then refuse("You must buy " .. ware .. " first.") end
end

kind "ware" { before = { take = guard, eat = guard, push = guard } }
