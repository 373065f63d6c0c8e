---@meta
-- All that Umwelt gives a world's scripts, for editors that use the Lua language server.
-- It is never run. docs/scripting.md is the reference.

---@alias Value number|string|boolean

---@class Signal
---@field medium string Such as "sound", "smell", "light" or "touch".
---@field what? string Completes "You hear ...": "a great bell".
---@field words? string It is speech, with these words.
---@field intensity? number 1 if it is left out.
---@field lasts? number Seconds for which it fills the Place.

---What an entity and a Place have in common. Any other field is a property.
---@class Holder
---@field [string] any
local Holder = {}

---The first of a kind within it, at any depth.
---@param kind string
---@return Entity?
function Holder:find(kind) end

---All that is within it, at any depth.
---@param kind? string
---@return Entity[]
function Holder:all(kind) end

---Makes a new entity in it. If that would not fit, the script is refused.
---@param kind string
---@return Entity
function Holder:create(kind) end

---Gives off a stimulus.
---@param signal Signal
function Holder:emit(signal) end

---Sets one of its `timers`, in place of any of that name.
---@param timer string
---@param seconds number
function Holder:schedule(timer, seconds) end

---@param timer string
function Holder:cancel(timer) end

---@class Place: Holder
---@field key string

---@class Entity: Holder
---@field kind string
---@field name? string
---@field holder? Entity Absent if it stands in the Place.
---@field creature boolean
---@field player boolean
---@field worn boolean
---@field mass number In kg, with all that it holds.
---@field state? "open"|"closed"|"locked" Of a lid or a door. It can be set.
---@operator concat(any): string
local Entity = {}

---Whether it is of this kind, or of one that inherits from it.
---@param kind string
---@return boolean
function Entity:is(kind) end

---The same, for the kind that it is described as under any illusion.
---@param kind string
---@return boolean
function Entity:seems_to_be(kind) end

---@param other Entity
---@return number metres
function Entity:distance(other) end

---@param holder Entity|Place
---@return boolean
function Entity:fits(holder) end

---If it would not fit, the script is refused.
---@param holder Entity|Place
function Entity:move(holder) end

---With all that it holds.
function Entity:destroy() end

---It dies as the script ends.
function Entity:kill() end

---@param place string
function Entity:teleport(place) end

---@param influence string
---@param seconds? number For good if it is left out.
function Entity:influence(influence, seconds) end

---@param influence string
function Entity:lift(influence) end

---@param influence string
---@return boolean
function Entity:under(influence) end

---It is seen to do something, which the verb's narration tells.
---@param verb string
---@param parts? {object?: Entity, target?: Entity, words?: string}
function Entity:show(verb, parts) end

---@param words string
function Entity:say(words) end

---A command, with its names resolved.
---@class Act
---@field verb string
---@field actor Entity
---@field object? Entity From <thing> or <things>.
---@field target? Entity From <target> or <holder>.
---@field words? string From <words> or <direction>.

---@class Event<T>: {subject?: T, object?: T, target?: T}
---@field verb? string
---@field words? string
---@field direction? string
---@field medium string

---@alias Scope "anything"|"carried"|"lying"|"creature"

---@class VerbSpec
---@field forms? string[] The ways to type it: "strike <target> with <thing>".
---@field help? string
---@field narration? string How it is told: "{subject} strike{s} {whom}[ with {object}].".
---@field object? Scope What a name means first.
---@field target? Scope
---@field range? "reach"|"any"
---@field speech? boolean It puts its words before others, so the muted cannot use it.
---@field secret? boolean Nothing lists it or hints at it, and it needs no help.
---@field run? fun(act: Act): string? What it returns is told to the actor.

---@class Reactions<T>
---@field before? table<string, fun(self: T, act: Act)> May look, and refuse.
---@field instead? table<string, fun(self: T, act: Act): string?> Takes the verb's place.
---@field after? table<string, fun(self: T, act: Act): string?>
---@field tries? table<string, fun(self: T, act: Act)> Like `before`, for its own commands.
---@field on? table<string, fun(self: T, event: Event<Entity>)> For what it perceives.
---@field timers? table<string, fun(self: T)>
---@field start? fun(self: T) Once in its life.
---@field describe? fun(self: T): table<string, Value>? What shows of it.

---A thing as a creature perceives it. Any other field is an attribute that it has made out.
---@class Percept
---@field kind? string
---@field name? string
---@field id? string The same whenever it is recognised, so it can be remembered.
---@field distance? number In metres. Absent for a party to an event that it cannot place.
---@field creature boolean
---@field carried boolean The thinker has it.
---@field attitude number The thinker's toward it, from -1 to 1.
---@field [string] any
local Percept = {}

---@param kind string
---@return boolean
function Percept:is(kind) end

---@class Proposal
---@field verb? string With none, it proposes to keep still.
---@field object? Percept
---@field target? Percept
---@field words? string
---@field weight? number The loop's `weight` if it is left out.
---@field remember? table<string, Value> Remembered on both sides, if it wins.

---@class Mind
---@field self Percept
---@field place? string The Place's key, if it can see.
---@field exits string[]
---@field events Event<Percept>[] Those of others, since its last cycle.
---@field age number Seconds for which it has been thinking.
---@field memory table<string, Value?> This hemisphere's.
---@field settings table<string, any>
local Mind = {}

---What it perceives, nearest first.
---@param kind? string
---@return Percept[]
function Mind:all(kind) end

---The nearest that it takes for this kind.
---@param kind string
---@return Percept?
function Mind:find(kind) end

---The heaviest proposal of all the brain's loops is carried out.
---@param proposal Proposal
function Mind:propose(proposal) end

---Remembers on both sides.
---@param name string
---@param value Value?
function Mind:share(name, value) end

---@class LoopSpec
---@field settings? table<string, Value> With their usual values.
---@field think fun(mind: Mind)

---@param name string
---@return fun(spec: VerbSpec)
function verb(name) end

---@param key string
---@return fun(reactions: Reactions<Entity>)
function kind(key) end

---@param key string
---@return fun(reactions: Reactions<Place>)
function place(key) end

---@param name string
---@return fun(spec: LoopSpec)
function loop(name) end

---@param name string
---@return fun(spec: {holds: fun(mind: Mind, thing: Percept?): any})
function condition(name) end

---Ends the script, undoes its changes, and tells the actor why.
---@param message string
function refuse(message) end

---@return number seconds Since 1970.
function now() end

---The Place that the script runs in.
---@type Place
here = {}
