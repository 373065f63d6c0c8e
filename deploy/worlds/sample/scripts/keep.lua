-- What the guards of the keep do with an intruder, and how its torches and its winch work.

local ARMS_LENGTH = 2.5 -- metres
local PLANK = { x = -18, y = -13 }

verb "seize" {
  forms = { "seize <target>" },
  narration = "{subject} seize{s} {whom} by the collar.",
  target = "creature",
  secret = true,
  run = function(act)
    local intruder = assert(act.target)
    if not act.actor:is("guard") then refuse("You are no guard.") end
    if act.actor:distance(intruder) > ARMS_LENGTH then refuse("Not close enough.") end
    act.actor:say("Out you go!")
    for _, crown in ipairs(intruder:all("crown")) do crown:destroy() end
    intruder:teleport("causeway")
  end,
}

-- A guard shouts before he gives chase, which is the intruder's head start.
loop "challenge" {
  settings = { weight = 9, every = 30, takes = 1 },
  think = function(mind)
    if not mind:find("traveller") then return end
    local since = mind.age - (mind.memory.shouted or -math.huge)
    if since >= mind.settings.every then
      mind:propose { verb = "shout", words = "Halt!", remember = { shouted = mind.age } }
    elseif since < mind.settings.takes then
      mind:propose {}
    end
  end,
}

-- Elsewhere, things are handled from across the room.
local function within_arms_length(self, act)
  if act.object and act.actor:distance(act.object) > ARMS_LENGTH then
    refuse(act.object .. " is too far away. Walk to it first.")
  end
end

place "keep" {
  before = {
    take = within_arms_length,
    open = within_arms_length,
    close = within_arms_length,
    use = within_arms_length,
    light = within_arms_length,
    extinguish = within_arms_length,
  },
}

-- A torch that is put out buys two minutes of shadow.
kind "wall-torch" {
  after = { extinguish = function(self) self:schedule("replace", 120) end },
  timers = {
    replace = function(self)
      here:create("wall-torch", self.position)
      self:destroy()
    end,
  },
}

-- A second way out, for whoever does not mind the noise.
kind "winch" {
  instead = {
    use = function(self, act)
      local lowered = here:terrain_at(PLANK) == "planks"
      if lowered and #here:near(PLANK, 0.75) > 0 then refuse("The winch will not turn.") end
      here:set_terrain(PLANK, lowered and "water" or "planks")
      act.actor:show("use", { object = self })
      self:emit { medium = "sound", what = "a rattle of chains", intensity = 3 }
    end,
  },
}

place "causeway" {
  on = {
    arrive = function(self, event)
      if event.subject and event.subject:find("crown") then
        self:emit { medium = "sound", what = "the alarm bell of the keep, far too late" }
      end
    end,
  },
}
