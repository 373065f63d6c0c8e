local function sale()
  local ann, bob, cat = player("Ann"), player("Bob", { place = "lane" }), player("Cat")
  admin.spawn("sword", ann)
  admin.spawn("coin", bob, 100)
  admin.spawn("coin", cat, 100)
  expect(ann:must("auction sword for 10").text):contains("lot 1")
  return ann, bob, cat
end

test("the best bid wins, and the others are paid back", function()
  local ann, bob, cat = sale()
  expect(bob:must("auctions").text):contains("1. sword, from 10")
  bob:must("bid 20 on 1")
  cat:must("bid 30 on 1")
  skip(days(1))
  wait(5)
  for _, each in ipairs { ann, bob, cat } do
    each:must("letter take 1")
  end
  expect({ ann:count("coin"), bob:count("coin"), cat:count("coin"), cat:count("sword") }):equals {
    30,
    100,
    70,
    1,
  }
  expect(bob:must("auctions").text):contains("Nothing is for sale.")
end)

test("a bid that is too low, or for no lot, costs nothing", function()
  local _, bob = sale()
  expect(bob:must("bid 9 on 1").text):contains("Bid at least 10.")
  expect(bob:must("bid 50 on 2").text):contains("There is no such lot.")
  bob:cannot("bid 101 on 1")
  bob:cannot("bid lots", "bad_number")
  expect(bob:count("coin")):equals(100)
end)

test("a lot with no bid goes back, though the house has slept", function()
  local ann = sale()
  wait(minutes(10))
  skip(days(1))
  wait(5)
  expect(ann:must("letter read 1").text):contains("has not sold"):contains("sword")
end)

test("a bid from two purses is paid back whole", function()
  local _, bob, cat = sale()
  admin.spawn("bag", bob)
  bob:must("put 50 coins in bag")
  bob:must("bid 80 on 1")
  cat:must("bid 90 on 1")
  bob:must("letter take 1")
  expect(bob:count("coin")):equals(100)
end)
