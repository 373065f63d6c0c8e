local fails = require("helpers").fails

test("a player has a kind and a Place", function()
  local ann = player("Ann", { kind = "gnome", place = "cellar" })
  expect(ann:surroundings()):has { name = "Cellar", exits = { { direction = "south" } } }
  expect(admin.inspect(ann)):has { kind = "gnome", place = "cellar", id = ann.id, player = true }
  fails("taken", player, "ann")
  fails("a name has", player, "Ann!")
  fails("not a playable kind", player, "Bob", { kind = "coin" })
  fails("no Place", player, "Bob", { place = "attic" })
  fails("only kind and place", player, "Bob", { at = "hall" })
end)

test("a result tells what came of a command", function()
  local ann = player("Ann")
  expect(ann:try("drop coin")):has { ok = true, outcome = "ok", verb = "drop" }
  expect(ann:try("take sword")):has { ok = false, outcome = "not_perceived" }
  expect(ann:must("north").text):contains("Cellar")
  ann:cannot("north", "no_exit")
  ann:cannot("wind up", "Say what for")
  fails([[expected Ann's "north" to succeed, but it was no_exit]], ann.must, ann, "north")
  fails("to be refused, but it was ok", ann.cannot, ann, "look")
  fails("to be refused, but it was unknown_verb", ann.cannot, ann, "nroth")
  fails('to be refused with "locked"', ann.cannot, ann, "north", "locked")
  fails("write a colon", ann.must, "look")
end)

test("an order points at things, names and players", function()
  local ann, bob = player("Ann"), player("Bob")
  ann:must { verb = "give", object = ann:find("coin"), target = bob }
  expect({ ann:count("coin"), bob:count("coin") }):equals { 1, 3 }
  ann:must { verb = "drop", object = "coin" }
  ann:must { verb = "walk", position = { 1, 1 } }
  ann:try { verb = "roll", data = { goods = { ann:find("clock") }, price = 3 } }
  fails('takes no "thing"', ann.try, ann, { verb = "drop", thing = "coin" })
end)

test("text and events are given once", function()
  local ann, bob = player("Ann"), player("Bob")
  bob:read()
  ann:must("say hello")
  ann:must("drop coin")
  expect(bob:read()):contains("hello"):contains("drops")
  expect(bob:read()):equals("")
  expect(bob:events("say")):has { { words = "hello" } }
  expect(bob:events()):contains({ verb = "drop" }):lacks { verb = "say" }
  expect({ bob:notes(), bob:chat(), bob:known() }):equals { {}, {}, {} }
end)

test("a character lingers after its stream, and is parked by logging out", function()
  local ann, bob = player("Ann"), player("Bob")
  ann:disconnect()
  expect(admin.inspect(ann).parked):equals(false)
  ann:login()
  fails("already logged in", ann.login, ann)
  local humans = #bob:scene()
  ann:logout()
  expect(admin.inspect(ann).parked):equals(true)
  expect(#bob:scene()):between(1, humans - 1)
  fails("Ann is not logged in", ann.try, ann, "look")
  ann:login()
  ann:must("drop coin")
end)
