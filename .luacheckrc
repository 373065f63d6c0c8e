-- What a world's scripts have. See docs/scripting.md.
stds.umwelt = {
  read_globals = {
    "assert", "error", "ipairs", "next", "pairs", "pcall", "print", "select", "tonumber", "tostring",
    "type", "rawequal", "rawget", "rawlen", "rawset", "xpcall", "math", "string", "table", "utf8",
    "verb", "kind", "place", "loop", "condition", "refuse", "now",
    here = { other_fields = true, read_only = false },
  },
}
std = "umwelt"
max_line_length = 100
-- A reaction gets its owner first, whether or not it has a use for it.
ignore = { "212/self", "212/mind" }

-- It declares the globals, with functions that are empty.
files["**/annotations.lua"] = { ignore = { "12.", "212", "241" } }
