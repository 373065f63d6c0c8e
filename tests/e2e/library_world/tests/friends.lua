local function befriend()
  local ann, bob = player("Ann"), player("Bob", { place = "lane" })
  ann:must("friend bob")
  expect(bob:notes("friend_request")):contains { data = { name = "Ann" } }
  expect(ann:must("friends").text):contains("Bob (asked)")
  bob:must("friend Ann")
  return ann, bob
end

test("friends are told of each other's coming and going", function()
  local ann, bob = befriend()
  expect(ann:must("friends").text):contains("Bob (online)")
  bob:logout()
  expect(ann:read()):contains("Bob has logged out.")
  bob:login()
  wait(1)
  expect(ann:read()):contains("Bob has logged in.")
end)

test("asking alone tells nothing of who is playing", function()
  local ann, bob = player("Ann"), player("Bob")
  ann:must("friend Bob")
  bob:logout()
  expect(ann:read()):lacks("logged out")
  expect(ann:must("friend Nobody").text):contains("No player has that name.")
end)

test("either can end it", function()
  local ann, bob = befriend()
  bob:must("unfriend ann")
  expect(ann:must("friends").text):contains("no friends")
end)

test("a deleted friend is forgotten", function()
  local ann, bob = befriend()
  admin.delete_account(bob)
  wait(5)
  expect(ann:must("friends").text):contains("no friends")
end)
