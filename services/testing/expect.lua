-- Declaring tests, and their assertions. See docs/testing.md.
local native = ...

local MAX_SHOWN = 1500 -- bytes of one value
local MAX_DEPTH = 16

local function fail(format, ...) error(format:format(...), 0) end

local function is_thing(value) return type(value) == "table" and value.handle ~= nil end

local function name_of(thing)
  local words = { table.unpack(thing.adjectives or {}) }
  words[#words + 1] = thing.noun or "something"
  return thing.name or table.concat(words, " ")
end

-- Adds a value to `out` as Lua would have it written. Within a table, a thing is only named.
local function write(value, out, depth)
  local function add(text)
    out[#out + 1] = text
    out.size = out.size + #text
  end
  if type(value) == "string" then
    return add((("%q"):format(value):gsub("\\\n", "\\n")))
  elseif type(value) ~= "table" then
    return add(tostring(value))
  elseif depth > 0 and is_thing(value) then
    return add("<" .. name_of(value) .. ">")
  elseif depth > MAX_DEPTH then
    return add("...")
  end
  add("{")
  local count = 0
  for key, item in pairs(value) do
    if out.size > MAX_SHOWN then break end
    count = count + 1
    if count > 1 then add(", ") end
    if type(key) == "string" and key:match("^[%a_][%w_]*$") then
      add(key .. " = ")
    elseif key ~= count then
      add("[")
      write(key, out, depth + 1)
      add("] = ")
    end
    write(item, out, depth + 1)
  end
  add("}")
end

local function show(value)
  local out = { size = 0 }
  write(value, out, 0)
  local text = table.concat(out)
  return #text > MAX_SHOWN and text:sub(1, MAX_SHOWN) .. "..." or text
end

local function step_to(key)
  return type(key) == "string" and "." .. key or "[" .. show(key) .. "]"
end

-- Returns nil if they agree. Otherwise the path to the first difference, and the values there.
local function difference(found, wanted, whole, depth)
  if found == wanted then return nil end
  if type(found) ~= "table" or type(wanted) ~= "table" then return "", found, wanted end
  if is_thing(found) and is_thing(wanted) then
    if found.handle == wanted.handle then return nil end
    return "", found, wanted
  end
  if depth > MAX_DEPTH then fail("tables that are nested this deep cannot be compared") end
  for key, item in pairs(wanted) do
    local path, one, other = difference(found[key], item, whole, depth + 1)
    if path then return step_to(key) .. path, one, other end
  end
  -- An empty table would otherwise be a part of any other.
  if whole or next(wanted) == nil then
    for key, item in pairs(found) do
      if wanted[key] == nil then return step_to(key), item, nil end
    end
  end
end

local function reject(self, wanted, detail)
  local label = self.label and tostring(self.label) .. ": " or ""
  fail("%sexpected %s, but found %s%s", label, wanted, show(self.value), detail or "")
end

local function compare(self, wanted, whole)
  local path, one, other = difference(self.value, wanted, whole, 0)
  if not path then return end
  local detail = path ~= "" and ("; %s is %s, not %s"):format(path, show(one), show(other))
  reject(self, (whole and "" or "a table with ") .. show(wanted), detail)
end

local function includes(self, part)
  if type(self.value) == "string" and type(part) == "string" then
    return self.value:find(part, 1, true) ~= nil
  elseif type(self.value) ~= "table" then
    reject(self, type(part) == "string" and "a text or a list" or "a list")
  end
  for _, item in ipairs(self.value) do
    if not difference(item, part, false, 0) then return true end
  end
  return false
end

local checks = {}

function checks:equals(wanted) compare(self, wanted, true) end

function checks:has(fields)
  if type(fields) ~= "table" then fail("has takes a table; for a part of a text, use contains") end
  compare(self, fields, false)
end

function checks:contains(part)
  if not includes(self, part) then reject(self, "something that contains " .. show(part)) end
end

function checks:lacks(part)
  if includes(self, part) then reject(self, "something without " .. show(part)) end
end

function checks:exists()
  if self.value == nil then reject(self, "something") end
end

function checks:between(least, most)
  local number = self.value
  if not (type(number) == "number" and number >= least and number <= most) then
    reject(self, ("a number from %s to %s"):format(least, most))
  end
end

function expect(value, label)
  local expectation = { value = value, label = label }
  for name, check in pairs(checks) do
    expectation[name] = function(self, ...)
      if self ~= expectation then fail("write a colon before %s, not a dot", name) end
      check(self, ...)
      return self
    end
  end
  return expectation
end

function expect_fault(text, body)
  if type(text) ~= "string" or type(body) ~= "function" then
    fail("expect_fault takes a part of the fault's text, and a function")
  end
  native.expect_fault(text)
  body()
  if not native.expect_fault() then
    fail("expected a script to fail with %s, but none did", show(text))
  end
end

function test(name, body)
  if type(name) ~= "string" or not name:find("%S") or type(body) ~= "function" then
    fail('write a test as test("what it shows", function() ... end)')
  end
  native.test(name, body)
end

function print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    if type(parts[i]) ~= "string" then parts[i] = show(parts[i]) end
  end
  native.print(table.concat(parts, " "))
end

require = native.require

-- For world.lua.
native.fail, native.show = fail, show
