-- What a world's scripts have. See docs/scripting.md.
stds.umwelt = {
  read_globals = {
    "assert", "error", "ipairs", "next", "pairs", "pcall", "print", "select", "tonumber", "tostring",
    "type", "rawequal", "rawget", "rawlen", "rawset", "xpcall", "math", "string", "table", "utf8",
    "verb", "kind", "place", "loop", "condition", "refuse", "now",
    "players", "service", "channel", "announce", "player_named", "name_key",
    library = { other_fields = true, read_only = false },
    here = { other_fields = true, read_only = false },
  },
}
-- What its tests have besides. See docs/testing.md.
local test_globals = {
  "test", "require", "expect", "expect_fault", "player", "admin", "total", "now", "wait", "skip",
  "restart", "crash", "minutes", "hours", "days", "weeks", "print",
}
stds.umwelt_tests = { read_globals = test_globals }
std = "umwelt"
max_line_length = 100
-- A reaction gets its owner first, whether or not it has a use for it.
ignore = { "212/self", "212/mind" }

-- It declares the globals, with functions that are empty.
files["**/annotations.lua"] = { ignore = { "12.", "212", "241" } }
files["**/test_annotations.lua"] = { globals = test_globals, ignore = { "212" } }

for _, folder in ipairs { "deploy", "loadtest", "services", "tests" } do
  files[folder .. "/**/tests/**/*.lua"] = { std = "+umwelt_tests" }
end
files["services/content/library/common.lua"] = { globals = { "library" } }
-- The importer writes it into stock.lua.
files["services/content/circle/shops.lua"] = { read_globals = { "SHOPS" } }
-- These define what tests have.
files["services/testing"] = { globals = test_globals }
