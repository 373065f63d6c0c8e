test("a party shares a crypt, and a stranger has another", function()
  local ann, bob = player("Ann", { place = "barrow" }), player("Bob", { place = "barrow" })
  local cat = player("Cat", { place = "barrow" })
  ann:must("party invite Bob")
  bob:must("party accept")
  for _, each in ipairs { ann, bob, cat } do
    each:must("delve")
    each:must("go north")
  end
  ann:must("take coins")
  bob:cannot("take coins")
  cat:must("take coins")
  expect({ ann:count("coin"), cat:count("coin") }):equals { 30, 30 }
end)

test("the pedlar pays for the wight, once", function()
  local ann = player("Ann", { place = "fair" })
  ann:must("walk to pedlar")
  wait(5)
  ann:must("talk to pedlar")
  ann:must("answer 1")
  admin.teleport(ann, "barrow")
  admin.spawn("cudgel", ann)
  ann:must("delve")
  ann:must("go north")
  while ann:find("wight") and ann:find("wight").creature do
    ann:must("strike wight with cudgel")
    wait(2)
  end
  expect(ann:must("top delvers").text):contains("1. Ann, 1")
  admin.teleport(ann, "fair")
  ann:must("walk to pedlar")
  wait(5)
  ann:must("talk to pedlar")
  expect(ann:must("answer 1").text):contains("The Barrow Wight: done.")
  expect(ann:count("coin")):equals(20)
  expect(ann:must("talk to pedlar").data.choices):equals { "Only looking." }
end)
