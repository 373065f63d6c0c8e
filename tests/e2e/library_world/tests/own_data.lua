local function busy_players()
  local ann, bob = player("Ann"), player("Bob")
  admin.spawn("sword", ann, 2)
  admin.spawn("coin", bob, 100)
  ann:must("friend Bob")
  bob:must("friend Ann")
  ann:must("guild found Smiths")
  ann:must("slay")
  ann:must("auction sword for 10")
  bob:must("bid 20 on 1")
  bob:must("post 5 coins to Ann For you")
  ann:must("mail Bob For Bob alone")
  return ann, bob
end

test("an export has what services hold, also while they and the player sleep", function()
  local ann, bob = busy_players()
  local function check()
    local exported = admin.export(ann)
    expect(exported.belongings):equals { { kind = "sword", count = 1 } }
    expect(exported.known):has { guild = "smiths" }
    expect(exported.data.friends):equals { { name = "Bob", mutual = true } }
    expect(exported.data.guild):equals { title = "Smiths", role = "leader" }
    expect(exported.data.leaderboards):equals { kills = { season = 1, rank = 1, score = 1 } }
    expect(exported.data.auctions):has { { lot = 1, role = "seller", bid = 20 } }
    expect(#exported.data.mail):equals(1)
    expect(exported.data.mail[1]):has { from = "Bob", text = "For you" }
  end
  check()
  ann:logout()
  wait(minutes(5))
  check()
  expect(admin.export(bob).data.auctions):has { { role = "bidder" } }
  expect(admin.export(player("Cat")).data.auctions):equals {}
end)

test("a full mailbox is exported whole", function()
  local ann = player("Ann")
  for number = 1, 100 do
    ann:must("mail Ann " .. number .. string.rep("x", 1990))
  end
  local mail = admin.export(ann).data.mail
  expect({ #mail, mail[1].text:sub(1, 4), mail[100].text:sub(1, 2) }):equals { 100, "100x", "1x" }
end)

test("a deletion leaves nothing of the player's in any service", function()
  local ann, bob = busy_players()
  skip(weeks(1) - days(2))
  ann:must("auction sword for 500")
  bob:must("slay")
  admin.delete_account(ann)
  wait(5)
  expect(bob:must("auctions").text):contains("Nothing is for sale.")
  expect(bob:must("friends").text):lacks("Ann")
  expect(total("sword")):equals(1)
  -- The price that Ann was paid is gone, and what Bob had posted has come back.
  expect(total("coin")):equals(80)
end)

test("a deleted player's name leaves last season's board", function()
  local ann, bob = player("Ann"), player("Bob")
  ann:must("slay")
  skip(weeks(1))
  wait(5)
  admin.delete_account(ann)
  wait(5)
  bob:must("top kills")
  expect(bob:notes("leaderboard")[1].data.last_season):equals { { name = "somebody", score = 1 } }
end)
