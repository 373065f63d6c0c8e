local function customer(coins)
  local ann = player("Ann", { place = "fair" })
  admin.spawn("coin", ann, coins)
  return ann
end

test("the pedlar names her prices", function()
  expect(customer(0):must("prices").text):contains("a bun is 1 coin")
end)

test("a ware costs its price, and no coin is made or lost", function()
  local ann = customer(3)
  local coins = total("coin")
  expect(ann:must("buy cudgel").message):equals("You pay 2 coins.")
  crash()
  expect({ ann:count("cudgel"), ann:count("coin") }):equals { 1, 1 }
  ann:must("sell cudgel")
  expect({ ann:count("cudgel"), ann:count("coin") }):equals { 0, 3 }
  expect(total("coin")):equals(coins)
end)

test("a ware must be paid for", function()
  local ann = customer(1)
  ann:cannot("buy cudgel", "costs 2 coins")
  ann:cannot("take cudgel", "You must buy")
  expect(ann:count("coin")):equals(1)
end)

test("she does not serve one whom she has seen to kill", function()
  local ann, bob = customer(3), player("Bob", { place = "fair" })
  ann:must("walk to bruiser")
  wait(5)
  for _ = 1, 40 do
    if total("bruiser") == 0 then break end
    ann:try("strike bruiser")
    wait(2)
  end
  ann:cannot("buy cudgel", "nothing to do with you")
  bob:must("prices")
end)

test("talk asks for the news, except of one who has a conversation", function()
  expect(customer(0):must("talk to pedlar").data.says):contains("Buying")
  expect(player("Bob", { place = "green" }):must("talk to goodwife").text):contains("speak")
end)
