---@meta
-- Umwelt's scripting API, for editors that use the Lua language server.
-- This file is never run. docs/scripting.md is the reference.

---@alias Value number|string|boolean

---In metres from the middle of the Place's floor: east, north and up.
---@class Point
---@field x number
---@field y number
---@field z? number

---Also `{x, y}`, or `{cell = {column, row}}` for the centre of a cell.
---@alias Position Point|number[]|{cell: integer[]}

---@class Signal
---@field medium string Such as "sound", "smell", "light" or "touch".
---@field what? string Completes "You hear ...": "a great bell".
---@field words? string Makes the signal speech, with these words.
---@field intensity? number Defaults to 1.
---@field lasts? number Seconds for which the signal fills the Place.

---What an entity and a Place have in common. Any other field is a property.
---@class Holder
---@field [string] any
local Holder = {}

---Returns the first entity of a kind among the contents, at any depth.
---@param kind string
---@return Entity?
function Holder:find(kind) end

---Returns the contents at any depth, optionally only those of a kind.
---@param kind? string
---@return Entity[]
function Holder:all(kind) end

---Creates an entity inside this holder. If it would not fit, the script is refused.
---@param kind string
---@param at? Position|Entity Only for the Place. If omitted, anywhere in it.
---@return Entity
function Holder:create(kind, at) end

---Emits a stimulus.
---@param signal Signal
function Holder:emit(signal) end

---Sets one of this holder's `timers`, replacing any pending timer of that name.
---@param timer string
---@param seconds number
function Holder:schedule(timer, seconds) end

---@param timer string
function Holder:cancel(timer) end

---@class Place: Holder
---@field key string
local Place = {}

---Whether the position is within the Place.
---@param at Position|Entity
---@return boolean
function Place:contains(at) end

---Returns what stands within a distance, nearest first, optionally only those of a kind.
---@param at Position|Entity
---@param metres number
---@param kind? string
---@return Entity[]
function Place:near(at, metres, kind) end

---Whether any of a stimulus gets through the cells on a line, and what share does.
---@param from Position|Entity
---@param to Position|Entity
---@param medium string
---@return boolean clear
---@return number share
function Place:is_clear(from, to, medium) end

---Whether a body could walk straight along a line, or with one position stand there.
---@param from Position|Entity
---@param to? Position|Entity
---@param body? Entity By default, a narrow one.
---@return boolean
function Place:is_walkable(from, to, body) end

---Returns the nearest spot where a body could stand, if there is one within 48 cells.
---@param at Position|Entity
---@param body? Entity By default, a narrow one.
---@return Point?
function Place:walkable_near(at, body) end

---Returns the terrain of the cell there, or nil if the Place has no ground.
---@param at Position|Entity
---@return string?
function Place:terrain_at(at) end

---Changes the cell there, durably.
---@param at Position|Entity
---@param terrain string
function Place:set_terrain(at, terrain) end

---@class Entity: Holder
---@field kind string
---@field name? string
---@field holder? Entity Nil if the entity is directly in the Place.
---@field creature boolean
---@field player boolean
---@field worn boolean
---@field mass number In kg, including contents.
---@field state? "open"|"closed"|"locked" Of a lid or a door. Writable.
---@field position Point Writable, as a whole. That takes a held thing out of its holder.
---@field facing number In degrees clockwise from north. Writable.
---@field speed number In m/s, before influences and pace. Writable, and nil restores the kind's.
---@operator concat(any): string
local Entity = {}

---Whether the entity is of this kind or a subkind.
---@param kind string
---@return boolean
function Entity:is(kind) end

---Like `is`, but for the apparent kind under any illusion.
---@param kind string
---@return boolean
function Entity:seems_to_be(kind) end

---@param other Entity|Position
---@return number metres
function Entity:distance(other) end

---@param holder Entity|Place
---@return boolean
function Entity:fits(holder) end

---Moves the entity. If it would not fit, the script is refused.
---@param holder Entity|Place
function Entity:move(holder) end

---Removes the entity and its contents.
function Entity:destroy() end

---Kills the creature when the script ends.
function Entity:kill() end

---@param place string
function Entity:teleport(place) end

---@param influence string
---@param seconds? number Permanent if omitted.
function Entity:influence(influence, seconds) end

---@param influence string
function Entity:lift(influence) end

---@param influence string
---@return boolean
function Entity:under(influence) end

---Emits a visible action by the entity, described by the verb's narration.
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
---@field position? Point From <position>, in metres. It may be outside the Place.

---@class Event<T>: {subject?: T, object?: T, target?: T}
---@field verb? string
---@field words? string
---@field direction? string
---@field position? Point Where it seemed to happen, as exactly as that was perceived.
---@field medium string

---@alias Scope "anything"|"carried"|"lying"|"creature"

---@class VerbSpec
---@field forms? string[] Syntax patterns: "strike <target> with <thing>".
---@field help? string
---@field narration? string What observers read: "{subject} strike{s} {whom}[ with {object}].".
---@field object? Scope Which things a name matches first.
---@field target? Scope
---@field range? "reach"|"any"
---@field speech? boolean Shows the player's words to others, so muted players cannot use it.
---@field secret? boolean Hides the verb from lists and hints. It then needs no help.
---@field run? fun(act: Act): string? A returned string is sent to the actor.

---@class Reactions<T>
---@field before? table<string, fun(self: T, act: Act)> Read-only, but may refuse.
---@field instead? table<string, fun(self: T, act: Act): string?> Replaces the verb.
---@field after? table<string, fun(self: T, act: Act): string?>
---@field tries? table<string, fun(self: T, act: Act)> Like `before`, for self's own commands.
---@field on? table<string, fun(self: T, event: Event<Entity>)> For events that reach self.
---@field timers? table<string, fun(self: T)>
---@field start? fun(self: T) Runs once for each entity or Place.
---@field describe? fun(self: T): table<string, Value>? Returns perceivable properties.

---A thing as a creature perceives it. Any other field is a perceived attribute.
---@class Percept
---@field kind? string
---@field name? string
---@field id? string Stable whenever the thing is recognised, so it can be stored in memory.
---@field distance? number In metres. Nil for an event's participant that cannot be located.
---@field position? Point As exactly as it is perceived.
---@field facing? number Only of a thing that is seen, as are `heading` and `speed`.
---@field heading? number Nil at rest.
---@field speed? number In m/s.
---@field creature boolean
---@field carried boolean The thinking creature carries the thing.
---@field attitude number The thinking creature's attitude toward the thing, from -1 to 1.
---@field [string] any
local Percept = {}

---@param kind string
---@return boolean
function Percept:is(kind) end

---@class Proposal
---@field verb? string Omit to propose keeping still.
---@field object? Percept
---@field target? Percept
---@field words? string
---@field position? Position
---@field weight? number Defaults to the loop's `weight`.
---@field remember? table<string, Value> Written to both hemispheres if the proposal wins.

---@class Mind
---@field self Percept
---@field place? string The Place's key, if the creature can see.
---@field exits string[]
---@field events Event<Percept>[] Others' actions since the last cycle.
---@field age number Seconds for which the brain has been running.
---@field memory table<string, Value?> This hemisphere's memory.
---@field settings table<string, any>
local Mind = {}

---Returns what the creature perceives, nearest first.
---@param kind? string
---@return Percept[]
function Mind:all(kind) end

---Returns the nearest thing that appears to be of this kind.
---@param kind string
---@return Percept?
function Mind:find(kind) end

---Of the proposals from all the brain's loops, the one with the highest weight is carried out.
---@param proposal Proposal
function Mind:propose(proposal) end

---Sets a memory in both hemispheres.
---@param name string
---@param value Value?
function Mind:share(name, value) end

---@class LoopSpec
---@field settings? table<string, Value> The settings and their defaults.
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

---Ends the script, rolls back its changes, and tells the actor why.
---@param message string
function refuse(message) end

---@return number seconds Since 1970.
function now() end

---The Place that the script runs in.
---@type Place
here = {}
