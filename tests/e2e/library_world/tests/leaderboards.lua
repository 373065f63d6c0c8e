test("a board ranks its players, and begins anew each season", function()
  local ann, bob = player("Ann"), player("Bob", { place = "lane" })
  ann:must("slay")
  bob:must("slay")
  bob:must("slay")
  expect(ann:must("top kills").text):contains("1. Bob, 2\n2. Ann, 1"):contains("number 2 of 2")
  ann:notes()
  skip(weeks(1))
  wait(5)
  ann:must("top kills")
  expect(ann:notes("leaderboard")[1].data):has {
    season = 2,
    top = {},
    last_season = { { name = "Bob", score = 2 } },
  }
end)

test("a deleted player leaves the board", function()
  local ann, bob = player("Ann"), player("Bob")
  bob:must("slay")
  admin.delete_account(bob)
  wait(5)
  expect(ann:must("top kills").text):lacks("Bob")
  ann:cannot("top deaths", "no_board")
end)
