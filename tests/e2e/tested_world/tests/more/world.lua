local helpers = require "../helpers"
local fails, strikes = helpers.fails, helpers.strikes

test("weeks pass", function()
  local ann = player("Ann")
  local began = now()
  ann:must("wind strike " .. weeks(3))
  wait(weeks(3) - minutes(1))
  expect(strikes()):equals(0)
  wait(minutes(1))
  expect(strikes()):equals(1)
  ann:must("wind strike " .. days(2))
  skip(days(2) + hours(1))
  expect(strikes()):equals(2)
  expect(now() - began):between(days(23) + hours(1), days(23) + hours(1) + 5)
  fails("ten years", wait, weeks(520))
  fails("must be from 0", wait, -1)
  fails("must be a number", wait)
end)

test("a restart keeps soft changes, and a crash only hard ones", function()
  local ann, bob = player("Ann"), player("Bob")
  bob:logout()
  ann:must("walk to 1 1")
  wait(5)
  restart()
  expect(admin.inspect(ann).position):has { x = 1, y = 1 }
  ann:must("drop coin")
  ann:must("walk to -1 -1")
  wait(3)
  crash(hours(1))
  expect(admin.inspect(ann).position):has { x = 1, y = 1 }
  expect(ann:count("coin")):equals(1)
  expect(admin.inspect(bob).parked):equals(true)
  ann:must("take coin")
end)

test("the operator spawns, teleports and inspects", function()
  local ann = player("Ann")
  local ids = admin.spawn("ducat", ann, 3)
  expect({ #ids, ann:count("ducat"), ann:count("coin"), total("coin") }):equals { 3, 3, 5, 5 }
  expect(admin.inspect(ids[1])):has { kind = "ducat", holder = ann.id }
  expect(admin.inspect("cellar")):equals { place = "cellar", contents = {} }
  expect(admin.inspect("hall").contents):contains({ kind = "clock" }):contains { id = ids[3] }
  admin.teleport(ann, "cellar")
  expect(ann:surroundings().name):equals("Cellar")
  fails('no kind "cion"', admin.spawn, "cion", ann)
  fails('Did you mean "coin"?', total, "cion")
end)

test("the operator mutes, and deletes accounts", function()
  local ann = player("Ann")
  admin.mute(ann, minutes(1), "spam")
  ann:cannot("say hello", "spam")
  wait(minutes(1))
  ann:must("say hello")
  admin.mute("Ann")
  ann:cannot("say hello", "muted")
  admin.unmute(ann)
  ann:must("say hello")

  admin.delete_account(ann)
  expect(total("coin")):equals(0)
  fails("deleted", ann.login, ann)
  expect(player("Ann").id == ann.id):equals(false)
end)

test("a fault can be expected, also of a timer that is retried", function()
  local ann = player("Ann")
  fails("but none did", expect_fault, "spring", function() ann:must("look") end)
  ann:must("wind jam 5")
  expect_fault("scripts/clock.lua:2", function() wait(5) end)
  wait(minutes(10))
end)
