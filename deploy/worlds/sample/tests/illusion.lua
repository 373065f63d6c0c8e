test("a disguise fools others for two minutes", function()
  local ann, bob = player("Ann", { place = "fair" }), player("Bob", { place = "fair" })
  ann:cannot("disguise purse as a loaf", "You need a charm")
  admin.spawn("charm", ann)
  ann:must("disguise purse as a loaf")
  expect(bob:scene()):contains({ noun = "loaf" }):lacks { noun = "purse" }
  wait(minutes(2))
  expect(bob:scene()):contains({ noun = "purse" }):lacks { noun = "loaf" }
end)
