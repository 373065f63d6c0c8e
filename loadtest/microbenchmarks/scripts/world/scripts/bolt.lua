-- As near to the built-in `flee` as a script would be written.
loop "bolt" {
  settings = { weight = 10, within = 15 },
  ---@param mind Mind
  think = function(mind)
    local wolf = mind:find("wolf")
    if wolf and wolf.distance < mind.settings.within then
      mind:propose { verb = "go", words = mind.exits[1] }
    end
  end,
}
