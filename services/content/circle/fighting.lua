-- Each blow wounds. A mob dies once its wounds reach its `health`, and the killer gets its gold.
-- A player is then beaten, and cannot fight until healed.

local ARMS_LENGTH = 3 -- metres
local ROUND = 2 -- seconds between blows
local HEALING = 300 -- seconds after the last new wound
local CHANCE_TO_HIT = 0.75

---Its own, and that of the best weapon that it carries.
---@param fighter Entity
---@return number
local function damage_of(fighter)
  local best = 0
  for _, thing in ipairs(fighter:all("item")) do
    if thing.holder == fighter then best = math.max(best, thing.damage or 0) end
  end
  return fighter.damage + best
end

---@param fighter Entity
---@return boolean
local function is_beaten(fighter) return (fighter.wounds or 0) >= fighter.health end

---@param victim Entity
---@param act Act
local function strike(victim, act)
  local attacker = act.actor
  if victim == attacker or (victim.player and attacker.player) then
    refuse("You have no quarrel with " .. victim .. ".")
  elseif attacker:distance(victim) > ARMS_LENGTH then
    refuse(victim .. " is too far away. Walk to it first.")
  elseif is_beaten(attacker) then
    refuse("You are too badly hurt to fight. Get away, and rest.")
  elseif now() < (attacker.ready_at or 0) then
    refuse("You have yet to recover from your last blow.")
  end
  attacker.ready_at = now() + ROUND
  attacker:show("attack", { target = victim })
  if is_beaten(victim) then return end
  if math.random() > CHANCE_TO_HIT then return victim:show("dodge") end

  victim.wounds = (victim.wounds or 0) + damage_of(attacker) * (0.5 + math.random())
  victim:schedule("heal", HEALING)
  if victim.player or not is_beaten(victim) then
    if victim.wounds >= victim.health / 2 then victim:show("reel") end
    return
  end
  victim:kill()
  if victim.gold == 0 then return end
  attacker.gold = attacker.gold + victim.gold
  return "You find " .. victim.gold .. " gold."
end

verb "dodge" { narration = "{subject} dodge{s}." }
verb "reel" { narration = "{subject} reel{s}, badly hurt." }

verb "gold" {
  forms = { "gold" },
  help = "Count your gold.",
  run = function(act) return "You have " .. act.actor.gold .. " gold." end,
}

local fighter = {
  instead = { attack = strike },
  timers = { heal = function(self) self.wounds = nil end },
}
kind "human"(fighter)
kind "mob"(fighter)
