---@meta
-- What a world's tests have, for editors. See docs/testing.md.

---@param name string
---@param body fun()
function test(name, body) end

---Runs another test file, and gives what it returns.
---@param name string Its path from this file's folder, without ".lua".
---@return any
function require(name) end

---@class TestResult
---@field ok boolean
---@field outcome string "ok", "refused", "too_heavy" and so on.
---@field message string?
---@field code string?
---@field data any
---@field text string All that the player read meanwhile.

---@class TestOrder
---@field verb string
---@field object (string|table)? A name, a player or a thing of the scene.
---@field target (string|table)?
---@field words string?
---@field position table?
---@field data any

---@class TestPlayer
---@field name string
---@field id integer
---@field try fun(self, command: string|TestOrder): TestResult
---@field must fun(self, command: string|TestOrder): TestResult The command must succeed.
---@field cannot fun(self, command: string|TestOrder, why: string?): TestResult It must be refused.
---@field read fun(self): string The text since the last call.
---@field notes fun(self, name: string?): table[] Those since the last call.
---@field chat fun(self, channel: string?): table[] That since the last call.
---@field events fun(self, verb: string?): table[] Those since the last call.
---@field known fun(self): table
---@field scene fun(self): table[]
---@field surroundings fun(self): table
---@field find fun(self, word: string|TestPlayer): table? A thing of the scene, by noun or name.
---@field count fun(self, kind: string): integer How many it truly holds, at any depth.
---@field login fun(self)
---@field logout fun(self) Returns once the character is parked.
---@field disconnect fun(self) The character lingers.

---Makes an account, and logs it in.
---@param name string
---@param options { kind: string?, place: string? }?
---@return TestPlayer
function player(name, options) end

---@class Expectation
---@field equals fun(self, wanted: any): Expectation
---@field has fun(self, fields: table): Expectation It may have others too.
---@field contains fun(self, part: any): Expectation A part of a text, or an item of a list.
---@field lacks fun(self, part: any): Expectation
---@field exists fun(self): Expectation
---@field between fun(self, least: number, most: number): Expectation

---@param value any
---@param label string? Begins the message of a failure.
---@return Expectation
function expect(value, label) end

---A script must fail while `body` runs, with this in its file, line or message.
---@param text string
---@param body fun()
function expect_fault(text, body) end

---Runs the world for that long.
---@param seconds number
function wait(seconds) end

---Stops the node cleanly, and starts it again that much later.
---@param seconds number
function skip(seconds) end

function restart() end

---@param seconds number? Until the node starts again.
function crash(seconds) end

---@type fun(count: number): number
minutes = nil
hours, days, weeks = minutes, minutes, minutes

---How many there are in the whole store.
---@param kind string
---@return integer
function total(kind) end

---@alias Subject TestPlayer|string|integer

---@class TestAdmin
---@field spawn fun(kind: string, into: Subject, count: integer?): integer[]
---@field teleport fun(subject: Subject, place: string)
---@field inspect fun(subject: Subject): table
---@field send fun(to: Subject, name: string, data: any, key: string?): { repeated: boolean }
---@field mute fun(who: TestPlayer|string, seconds: number?, reason: string?)
---@field unmute fun(who: TestPlayer|string)
---@field delete_account fun(who: TestPlayer|string)
---@field export fun(who: TestPlayer|string): table
admin = {}
