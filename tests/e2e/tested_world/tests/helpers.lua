local helpers = {}

function helpers.fails(text, body, ...)
  local ok, message = pcall(body, ...)
  expect(ok):equals(false)
  expect(message):contains(text)
end

function helpers.strikes()
  for _, entity in ipairs(admin.inspect("hall").contents) do
    if entity.kind == "clock" then return entity.properties.struck or 0 end
  end
end

return helpers
