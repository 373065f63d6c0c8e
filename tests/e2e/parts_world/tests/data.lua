test("a table is edited in place, and a refusal undoes that", function()
  local ann = player("Ann")
  ann:must("train sword")
  expect(ann:cannot("train sloth", "bad_skill").data):equals { allowed = { "sword" } }
  ann:must("train bow")
  crash()
  expect(ann:known().stats):equals { skills = { "sword", "bow" } }
end)

test("one knows one's own numbers with shut eyes, and nobody else's", function()
  local ann, bob = player("Ann"), player("Bob")
  ann:must("close eyes")
  ann:must("train sword")
  expect(ann:known().stats.skills):equals { "sword" }
  expect(bob:known().stats):equals(nil)
end)

test("a table that is too large, or has itself, is a fault", function()
  local ann = player("Ann")
  expect_fault("bytes", function() ann:try("hoard") end)
  expect_fault("deep", function() ann:try("loop") end)
end)

test("a reference lasts, even to what the same call has made", function()
  local ann = player("Ann")
  ann:must("forge")
  restart()
  expect(ann:must("name-it").message):equals("sword")
  expect(ann:known().favourite):equals(ann:find("sword"))
end)

test("no client gets an id, or a handle for what it does not perceive", function()
  local ann = player("Ann")
  admin.spawn("sword", "square")
  ann:must("close eyes")
  wait(60)
  ann:must("favour sword")
  expect(ann:known().favourite.handle):equals(0)
  expect(ann:must("whoami").data.id):equals(nil)
end)

test("a verb takes data", function()
  local ann = player("Ann")
  admin.spawn("sword", ann)
  local data = { n = 3, half = 0.5, list = { "a", true }, thing = ann:find("sword") }
  expect(ann:must { verb = "echo", data = data }.data):equals(data)
  ann:cannot { verb = "echo", data = { thing = { handle = 999 } } }
end)
