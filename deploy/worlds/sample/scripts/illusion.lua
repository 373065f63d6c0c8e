-- A spell that changes how something is described, and nothing else. Players and creatures are
-- fooled alike, and a cudgel that looks like a loaf still weighs and wounds as a cudgel.

local LASTS = 120 -- seconds

---The influence for each shape that the charm knows.
---@type table<string, string>
local GUISES = { loaf = "seems-loaf", sheep = "seems-sheep", wolf = "seems-wolf" }

---@param caster Entity
local function spend_a_charge(caster)
  local charm = caster:find("charm")
  if not charm then return refuse("You need a charm for that.") end
  charm.charges = charm.charges - 1
  charm.used = true -- So the shop will not buy it back.
  charm:emit { medium = "magic", what = "a glamour" }
  if charm.charges > 0 then return end
  charm:show("crumble")
  charm:destroy()
end

---@param thing Entity
local function unmask(thing)
  for _, influence in pairs(GUISES) do
    if thing:under(influence) then thing:lift(influence) end
  end
end

verb "disguise" {
  forms = { "disguise <thing> as a <words>", "disguise <thing> as <words>" },
  help = "With a charm, make something seem a loaf, a sheep or a wolf.",
  narration = "{subject} wave{s} a hand at {object}.",
  run = function(act)
    local thing, guise = assert(act.object), GUISES[act.words:lower()]
    if not guise then refuse("The charm knows only loaf, sheep and wolf.") end
    if thing:is("door") then refuse("The charm has no hold on " .. thing .. ".") end
    unmask(thing)
    thing:influence(guise, LASTS)
    spend_a_charge(act.actor)
  end,
}

-- It costs the same and tells the same, whether or not there was anything to dispel.
verb "dispel" {
  forms = { "dispel <thing>" },
  help = "With a charm, make something seem what it is.",
  narration = "{subject} snap{s} a finger at {object}.",
  run = function(act)
    unmask(assert(act.object))
    spend_a_charge(act.actor)
  end,
}

verb "crumble" { narration = "{subject} crumble{s} to dust." }

kind "charm" {
  describe = function(self) return { looks = self.charges == 1 and "cracked" } end,
}
