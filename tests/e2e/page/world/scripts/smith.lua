players { knows = { "courage", "max_courage" } }

library.quest("rats", {
  title = "Rats",
  steps = { { text = "Kill rats", deed = "rat", count = 2 } },
})

library.conversation("smith", {
  start = {
    says = "What is it?",
    choices = {
      {
        text = "Any work?",
        run = function(player) library.begin_quest(player, "rats") end,
        next = "work",
      },
    },
  },
  work = { says = "Kill two rats." },
})
