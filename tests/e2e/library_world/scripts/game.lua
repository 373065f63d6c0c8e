library.board("kills", { title = "Kills", season = "monday 00:00" })

library.quest("rats", {
  title = "Rats",
  steps = {
    { text = "Kill rats", deed = "rat", count = 2 },
    { text = "Tell the smith", deed = "told" },
  },
  reward = function(player) player:create("coin", 10) end,
})

library.conversation("smith", {
  start = {
    says = "What is it?",
    choices = {
      {
        text = "Any work?",
        when = function(player) return not library.quest_state(player, "rats") end,
        run = function(player) library.begin_quest(player, "rats") end,
        next = "work",
      },
      { text = "They are dead.", run = function(player) library.deed(player, "told") end },
      {
        text = "A sword, please.",
        run = function(player)
          player:take("coin", 5)[1]:destroy()
          player:create("sword")
        end,
      },
    },
  },
  work = { says = "Kill two rats." },
})

verb "slay" {
  forms = "slay",
  help = "Kill a rat.",
  run = function(act)
    library.deed(act.actor, "rat")
    library.score(act.actor, "kills", 1)
  end,
}
