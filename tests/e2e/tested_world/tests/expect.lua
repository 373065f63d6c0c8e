local fails = require("helpers").fails

local function rejects(text, value, check, ...)
  local expectation = expect(value)
  fails(text, expectation[check], expectation, ...)
end

test("a failure tells what was expected and what was found", function()
  rejects('expected 3, but found "3"', "3", "equals", 3)
  rejects("expected {a = {1}}, but found {a = {1, 2}}; .a[2] is 2, not nil", { a = { 1, 2 } },
    "equals", { a = { 1 } })
  rejects(".ok is true, not false", { ok = true, more = 1 }, "has", { ok = false })
  rejects(".list[1] is 1, not nil", { list = { 1 } }, "has", { list = {} })
  rejects([[contains "c", but found "a\nb"]], "a\nb", "contains", "c")
  rejects("without {n = 1}", { { n = 1, m = 2 } }, "lacks", { n = 1 })
  rejects("expected a text or a list, but found nil", nil, "lacks", "x")
  rejects("expected something, but found nil", nil, "exists")
  rejects("from 1 to 2, but found 3", 3, "between", 1, 2)
  fails("gold: expected 1", function() expect(2, "gold"):equals(1) end)
end)

test("a table that holds itself can be shown", function()
  local loop = {}
  loop[1], loop[2] = loop, loop
  rejects("...", loop, "equals", 1)
end)
