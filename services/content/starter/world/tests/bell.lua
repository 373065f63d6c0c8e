-- `umwelt test` runs each test in a new world, with players that do as it says.
test("the bell counts how often it is rung", function()
  local ann = player("Ann")
  ann:must("ring bell")
  expect(ann:must("ring bell").message):equals("That makes 2.")
  ann:cannot("ring apple", "You cannot ring")

  crash()
  expect(ann:must("ring bell").message):equals("That makes 3.")
end)
