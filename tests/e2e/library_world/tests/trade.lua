local function open()
  local ann, bob = player("Ann"), player("Bob")
  ann:must("introduce myself")
  bob:must("introduce myself")
  admin.spawn("sword", ann)
  admin.spawn("coin", bob, 50)
  ann:must("trade with Bob")
  bob:must("trade with Ann")
  ann:must("trade offer sword")
  bob:must("trade offer 30 coins")
  return ann, bob
end

test("goods change hands when both have confirmed", function()
  local ann, bob = open()
  ann:must("trade confirm")
  expect(ann:count("coin")):equals(0)
  bob:must("trade confirm")
  crash()
  expect({ ann:count("coin"), bob:count("coin"), bob:count("sword") }):equals { 30, 20, 1 }
end)

test("a new offer undoes a confirmation", function()
  local ann, bob = open()
  ann:must("trade confirm")
  bob:must("trade offer 5 coins")
  bob:must("trade confirm")
  expect(ann:count("sword")):equals(1)
end)

test("taking back what was offered ends the trade", function()
  local ann, bob = open()
  ann:must("trade confirm")
  ann:must("drop sword")
  expect(bob:must("trade confirm").text):contains("The trade is off.")
  expect(bob:count("coin")):equals(50)
end)

test("nobody trades from another Place", function()
  local ann, bob = open()
  ann:must("trade confirm")
  ann:must("go east")
  bob:cannot("trade confirm", "not_trading")
end)

test("a confirmation does not carry over to a trade that is opened again", function()
  local ann, bob = open()
  bob:must("trade confirm")
  for _, line in ipairs { "go east", "trade cancel", "go west", "trade with Bob" } do
    ann:must(line)
  end
  ann:must("trade confirm")
  expect(bob:count("coin")):equals(50)
end)
