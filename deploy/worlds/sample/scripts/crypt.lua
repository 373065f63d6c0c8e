-- A dungeon for each party, with a quest that leads there and a board of those who have cleared it.

verb "delve" {
  forms = { "delve" },
  help = "Go down into the barrow, with your party.",
  run = function(act)
    if here.key ~= "barrow" then refuse("There is nothing here to delve into.") end
    act.actor:enter("crypt-stair", act.actor.party or act.actor)
  end,
}

library.board("delvers", { title = "Delvers", season = "monday 04:00" })

library.quest("wight", {
  title = "The Barrow Wight",
  steps = {
    { text = "Delve into the barrow on the heath, and strike down its wight", deed = "wight" },
    { text = "Tell the pedlar", deed = "wight-told" },
  },
  reward = function(player) player:create("coin", 20) end,
})

place "crypt-tomb" {
  on = {
    die = function(_, event)
      if not event.subject:is("wight") then return end
      for _, hero in ipairs(here:all("creature")) do
        library.deed(hero, "wight")
        library.score(hero, "delvers", 1)
      end
    end,
  },
}

---@param player Entity
---@return boolean
local function has_won(player)
  return library.quest_state(player, "wight") == "active" and player.quests.wight.step == 2
end

library.conversation("pedlar", {
  start = {
    says = "Buying, or only blocking the light?",
    choices = {
      {
        text = "I am looking for work.",
        when = function(player) return not library.quest_state(player, "wight") end,
        run = function(player) library.begin_quest(player, "wight") end,
        next = "work",
      },
      {
        text = "The wight is dead.",
        when = has_won,
        run = function(player) library.deed(player, "wight-told") end,
        next = "thanks",
      },
      { text = "Only looking." },
    },
  },
  work = { says = "Something walks under the barrow, and it is bad for trade. Take a friend." },
  thanks = { says = "Again, you mean. Here is your pay." },
})
