-- Throwing a thing, which makes a noise where it lands.

local RANGE = 15 -- metres
local HEAVIEST = 2 -- kg
local STEP = 0.25 -- metres

local function carries(creature, thing)
  return thing.holder ~= nil and (thing.holder == creature or carries(creature, thing.holder))
end

-- A throw ends at its aim, at its range, or before the first thing that stops a touch.
local function landing(thrower, aim)
  local from = thrower.position
  local dx, dy = aim.x - from.x, aim.y - from.y
  local metres = thrower:distance { x = aim.x, y = aim.y, z = from.z }
  local flight = math.min(metres, RANGE)
  local steps = math.ceil(flight / STEP)
  local spot = from
  for step = 1, steps do
    local share = flight / metres * step / steps
    local ahead = { x = from.x + dx * share, y = from.y + dy * share }
    if not here:is_clear(thrower, ahead, "touch") then break end
    spot = ahead
  end
  return spot
end

-- The answer is the same wherever the thing lands, so a throw cannot feel out the dark. The
-- thrower learns only what reaches the senses.
verb "throw" {
  forms = { "throw|toss <thing> at|to <position>" },
  help = "Throw something small at a spot. It makes a noise where it lands.",
  narration = "{subject} throw{s} {object}.",
  object = "carried",
  run = function(act)
    local thing = assert(act.object)
    if not carries(act.actor, thing) then refuse("You are not holding " .. thing .. ".") end
    if thing.mass > HEAVIEST then refuse(thing .. " is too heavy to throw.") end
    local spot = landing(act.actor, assert(act.position))
    thing.position = spot
    if here:terrain_at(spot) == "water" then
      thing:emit { medium = "sound", what = "a splash" }
      -- Nothing that matters is lost for good.
      if thing:is("stone") then thing:destroy() end
    else
      thing:emit { medium = "sound", what = "a clatter" }
    end
  end,
}
