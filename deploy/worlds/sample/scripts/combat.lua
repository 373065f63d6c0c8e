-- Blows, wounds that show and heal, and a creature that hits back.

local ARMS_LENGTH = 3 -- metres
local RECOVERY = 2 -- seconds between blows
local HEALING = 30 -- seconds for each wound
local CHANCE_TO_HIT = 0.75

---@param act Act
---@return string?
local function strike(act)
  local attacker, victim, weapon = act.actor, assert(act.target), act.object
  if victim == attacker or not victim:is("fighter") then
    refuse("You have no quarrel with " .. victim .. ".")
  elseif weapon and weapon.holder ~= attacker then
    refuse("You are not holding " .. weapon .. ".")
  elseif attacker:distance(victim) > ARMS_LENGTH then
    refuse(victim .. " is too far away. Walk to it first.")
  elseif now() < (attacker.ready_at or 0) then
    refuse("You have yet to recover from your last blow.")
  end
  attacker.ready_at = now() + RECOVERY

  attacker:show("strike", { target = victim, object = weapon })
  if math.random() > CHANCE_TO_HIT then
    victim:show("dodge")
    return
  end
  victim.wounds = (victim.wounds or 0) + (weapon and weapon.damage or 1)
  victim:schedule("heal", HEALING)
  if victim.wounds >= victim.health then
    victim.wounds = nil -- A player wakes whole.
    victim:kill()
  end
end

verb "strike" {
  forms = { "strike|punch <target> with <thing>", "strike|punch <target>" },
  help = "Wound somebody, with your fists or with a weapon.",
  narration = "{subject} strike{s} at {whom}[ with {object}].",
  object = "carried",
  target = "creature",
  run = strike,
}

verb "dodge" { narration = "{subject} dodge{s}." }

kind "fighter" {
  -- The built-in attack kills outright or does nothing.
  instead = { attack = function(self, act) return strike(act) end },

  timers = {
    heal = function(self)
      local wounds = (self.wounds or 0) - 1
      self.wounds = wounds > 0 and wounds or nil
      if self.wounds then self:schedule("heal", HEALING) end
    end,
  },

  -- Nobody else perceives the number.
  describe = function(self)
    local harm = (self.wounds or 0) / self.health
    if harm >= 0.5 then return { looks = "bleeding", smell = "blood" } end
    if harm > 0 then return { looks = "bruised" } end
  end,
}

-- A player knows their own.
players {
  knows = function(self)
    if not self:is("fighter") then return {} end
    return { health = self.health - (self.wounds or 0), max_health = self.health }
  end,
}

condition "badly-hurt" {
  holds = function(mind) return mind.self.looks == "bleeding" end,
}

-- It goes by what it perceives, so it does not know a foe in disguise.
loop "retaliate" {
  settings = { weight = 8, grudge = 60 },
  think = function(mind)
    for _, event in ipairs(mind.events) do
      if event.verb == "strike" and event.target == mind.self and event.subject then
        mind.memory.foe = event.subject.id
        mind.memory.forgives = mind.age + mind.settings.grudge
      end
    end
    if not mind.memory.foe or mind.age > mind.memory.forgives then return end
    for _, other in ipairs(mind:all("fighter")) do
      if other.id == mind.memory.foe and other.distance > ARMS_LENGTH then
        mind:propose { verb = "walk", object = other }
      elseif other.id == mind.memory.foe then
        mind:propose { verb = "strike", target = other }
      end
    end
  end,
}

loop "yield" {
  settings = { weight = 9, every = 20 },
  think = function(mind)
    if mind.age < (mind.memory.pleads or 0) then return end
    local remember = { pleads = mind.age + mind.settings.every }
    mind:propose { verb = "say", words = "Enough! I yield!", remember = remember }
  end,
}
