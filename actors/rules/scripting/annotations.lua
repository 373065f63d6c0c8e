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

---Names a character, a thing, a Place or a service, wherever it is.
---@class Id
---@field player boolean
---@field service? string A service's type.
---@field key? string|Id A service's key.

---@alias Data Value|table|Entity|Id
---@alias Address Entity|Place|Id|string A string is a Place's key, or a service's "TYPE/KEY".

---@class Message
---@field name string
---@field data any
---@field things Entity[] They are in the recipient already.
---@field from? Id Nil from an operator, and on a message that has come back.
---@field to? Id On a message that has come back.
---@field reason? "gone"|"full"|"unhandled"|"no_room"|"refused"|"failed" Why it has come back.
---@field refusal? string What the recipient gave to `refuse`.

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
---@param at? Position|Entity|integer A point is only for the Place. A number is the count.
---@param count? integer
---@return Entity
function Holder:create(kind, at, count) end

---Returns how many of a kind are among the contents, counting each one of a stack.
---@param kind string
---@return integer
function Holder:count_of(kind) end

---Returns exactly that many of the contents, splitting a stack if need be. It refuses with too few.
---@param kind string
---@param count integer
---@return Entity[]
function Holder:take(kind, count) end

---@return Id
function Holder:id() end

---Sends a durable message, which is handled exactly once or comes back.
---@param to Address
---@param name string
---@param data? Data
---@param things? Entity|Entity[]
function Holder:send(to, name, data, things) end

---Repeats one of this holder's `timers` by the calendar, in UTC.
---@param timer string
---@param when string Like "hour :30", "day 04:00", "monday 04:00" or "month 1 04:00".
function Holder:every(timer, when) end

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

---Returns the key of the copy that this Place is in, if any.
---@return string|Id?
function Place:instance() end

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

---The same, for what stands beyond a border. A script can read those, and send them messages.
---@param at Position|Entity
---@param metres number
---@param kind? string
---@return Entity[]
function Place:near_beyond(at, metres, kind) end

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
---@field beyond? true It is beyond a border, so it cannot be changed from here.
---@field count? integer Writable, and 0 destroys it. Nil in a world where no kind stacks.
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

---How much the creature holds against another, for the deeds that it believes that one has done.
---@param other Entity
---@return number blame From 0 to 1.
function Entity:blame(other) end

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

---Returns a new stack of that many of this one.
---@param count integer
---@return Entity
function Entity:split(count) end

---Sends the entity to the copy of an instanced Place for a key.
---@param place string
---@param key string|Id|Entity
function Entity:enter(place, key) end

---Sends a player's client named data, and text, once the call is committed.
---@param name string
---@param data? Data
---@param text? string
function Entity:notify(name, data, text) end

---@param channel string
---@param group? string
function Entity:join(channel, group) end

---@param channel string
function Entity:leave(channel) end

---@param channel string
---@param seconds number
function Entity:mute(channel, seconds) end

---@param name string A player's, whose lines and gifts this one will not take.
function Entity:block(name) end

---@param name string
function Entity:unblock(name) end

---Whether this player blocks that one. With no name, it returns all that are blocked.
---@param name? string
---@return boolean|string[]
function Entity:blocks(name) end

---Members by score, the highest first.
---@class Index
local Index = {}

---@alias Member string|integer|Id

---@param member Member
---@param score number
---@param data? Data
function Index:set(member, score, data) end

---@param member Member
---@return number? score
---@return any data
function Index:get(member) end

---@param member Member
function Index:remove(member) end

function Index:clear() end

---@param member Member
---@return integer? rank From 1.
function Index:rank(member) end

---@param first integer Negative to count from the end.
---@param count integer Up to 200.
---@return {rank: integer, member: Member, score: number, data: any}[]
function Index:range(first, count) end

---@return integer
function Index:size() end

---@class Service: Holder
---@field key string|Id
---@field index Index

---A command, with its names resolved.
---@class Act
---@field verb string
---@field actor Entity
---@field object? Entity From <thing> or <things>.
---@field target? Entity From <target> or <holder>.
---@field words? string From <words> or <direction>.
---@field position? Point From <position>, in metres. It may be outside the Place.
---@field data any From the client's `Order.data`, so it may be anything.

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
---@field messages? table<string, fun(self: T, message: Message)>
---@field returned? table<string, fun(self: T, message: Message)> For those that come back.
---@field knows? string[]|fun(self: T): table What its own controller always knows.
---@field login? fun(self: T)
---@field logout? fun(self: T)
---@field deleted? fun(self: T)
---@field export? fun(self: T, player: Id, page: integer): table?, boolean? What is a player's own.

---@class ChannelSpec
---@field audience? "global"|"group"|"private"
---@field label? string
---@field help? string
---@field history? integer How many lines it keeps, up to 200.
---@field say? string|string[] Forms that end with <words>.
---@field who? string|string[]
---@field recall? string|string[]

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
---@field blame number How much the thinking creature holds against the thing, from 0 to 1.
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

---@class Belief
---@field topic string
---@field value string|number For a deed, the whole tale.
---@field trust number
---@field age number Seconds since it happened, or was last seen to be so.
---@field teller? string
---@field weight? number For a deed, as are the rest. How much it is resented, from -1 to 1.
---@field doer? string
---@field victim? string
---@field place? string
---@field denied? boolean

---@class Mind
---@field self Percept
---@field place? string The Place's key, if the creature can see.
---@field exits string[]
---@field events Event<Percept>[] Others' actions since the last cycle.
---@field beliefs Belief[] Most trusted first.
---@field age number Seconds for which the brain has been running.
---@field memory table<string, Value?> This hemisphere's memory.
---@field settings table<string, any>
---@field known? table What its kind `knows`.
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

---Declares reactions for every player's character.
---@param reactions Reactions<Entity>
function players(reactions) end

---While the files load, it declares a type of service. Later, with a key, it returns one's id.
---@param type string
---@return fun(reactions: Reactions<Service>)
---@overload fun(type: string, key: string|Id|Entity): Id
function service(type) end

---@param name string
---@return fun(spec: ChannelSpec)
function channel(name) end

---Says a line with no speaker on a channel.
---@param channel string
---@param words string
---@param group? string
function announce(channel, words, group) end

---@param name string
---@return Id
function player_named(name) end

---A text that is the same for all ways to type one player's name.
---@param name string
---@return string
function name_key(name) end

---@param name string
---@return fun(spec: LoopSpec)
function loop(name) end

---@param name string
---@return fun(spec: {holds: fun(mind: Mind, thing: Percept?): any})
function condition(name) end

---Ends the script, rolls back its changes, and tells the actor why.
---@param message? string
---@param code? string For `Result.code`.
---@param data? Data For `Result.data`.
function refuse(message, code, data) end

---@return number seconds Since 1970.
function now() end

---The Place that the script runs in.
---@type Place
here = {}
