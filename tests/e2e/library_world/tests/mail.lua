test("a parcel waits for one who is away, through a crash", function()
  local ann, bob = player("Ann"), player("Bob", { place = "lane" })
  bob:logout()
  admin.spawn("coin", ann, 50)
  ann:must("post 20 coins to bob For the sword")
  crash()
  expect(total("coin")):equals(50)
  bob:login()
  wait(3)
  expect(bob:read()):contains("Letter 1 has come from Ann.")
  expect(bob:must("letter read 1").text):contains("coin x20"):contains("For the sword")
  expect(bob:must("letter delete 1").text):contains("Take what is attached first.")
  bob:must("letter take 1")
  expect(bob:must("letter take 1").text):contains("Nothing is attached")
  expect(bob:count("coin")):equals(20)
  expect(total("coin")):equals(50)
end)

test("a graphical client attaches things as data", function()
  local ann, bob = player("Ann"), player("Bob")
  admin.spawn("sword", ann)
  ann:must { verb = "mail", words = "Bob Yours", data = { things = { ann:find("sword") } } }
  bob:must("mailbox")
  expect(bob:notes("mailbox")[1].data.letters[1]):has {
    from = "Ann",
    goods = { { kind = "sword", count = 1 } },
  }
  ann:cannot(
    { verb = "mail", words = "Bob Yours", data = { things = { ann:find("smith") } } },
    "not_carried"
  )
end)

test("a parcel for nobody comes back", function()
  local ann = player("Ann")
  admin.spawn("sword", ann)
  expect(ann:must("post sword to Nobody").text):contains("No player has that name.")
  expect(ann:count("sword")):equals(1)
end)

test("whoever takes a deleted name gets none of its mail", function()
  local ann, bob = player("Ann"), player("Bob")
  admin.spawn("sword", ann)
  ann:must("post sword to Bob A secret")
  admin.delete_account(bob)
  wait(5)
  local stranger = player("Bob")
  expect(stranger:must("mailbox").text):contains("You have no mail.")
  ann:must("letter take 1")
  expect(ann:count("sword")):equals(1)
end)

test("a block declines a parcel", function()
  local ann, bob = player("Ann"), player("Bob")
  admin.spawn("sword", ann)
  bob:must("block Ann")
  ann:must("post sword to Bob")
  expect(bob:must("mailbox").text):contains("You have no mail.")
  expect(ann:must("letter read 1").text):contains("Declined."):contains("sword")
end)

test("two stacks in one letter both arrive", function()
  local ann, bob = player("Ann"), player("Bob")
  admin.spawn("coin", ann, 10)
  admin.spawn("coin", admin.spawn("bag", ann)[1], 5)
  local stacks = {}
  for _, thing in ipairs(ann:scene()) do
    if thing.noun == "coin" then stacks[#stacks + 1] = thing end
  end
  ann:cannot(
    { verb = "mail", words = "Bob", data = { things = { stacks[1], stacks[1] } } },
    "twice"
  )
  ann:must { verb = "mail", words = "Bob", data = { things = stacks } }
  bob:must("letter take 1")
  expect(bob:count("coin")):equals(15)
end)

test("a letter and a mailbox are bounded", function()
  local ann = player("Ann")
  admin.spawn("pebble", admin.spawn("bag", ann)[1], 50)
  ann:cannot("post bag to Ann", "too_many")
  for _ = 1, 100 do
    ann:must("mail Ann Again")
  end
  expect(ann:must("mail Ann Again").text):contains("takes no more mail")
  ann:must("mailbox")
  expect(ann:notes("mailbox")[1].data.size):equals(100)
end)
