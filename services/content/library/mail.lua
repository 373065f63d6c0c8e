-- Mail with attachments. A mailbox's key is its owner's id, so whoever takes a deleted name gets
-- none of it.
library.max_mail = 100

local function mailbox_of(id) return service("mailbox", id) end

-- From a script, to a player's id. It is kept even beyond `max_mail`.
function library.mail(sender, to, from_name, text, things)
  sender:send(mailbox_of(to), "mail", { from = from_name, text = text }, things)
end

local function letter_at(self, number)
  local _, letter = self.index:get(number)
  if not letter then refuse("You have no such letter.") end
  letter.things = library.present(letter.things)
  return letter
end

local function keep(self, number, letter, things)
  letter.things = library.keep(things)
  self.index:set(number, number, letter)
end

local function summary(number, letter)
  local goods = library.goods(library.present(letter.things))
  local line = number
    .. ". From "
    .. letter.from
    .. (#goods > 0 and ", with " .. library.goods_text(goods) or "")
  return {
    number = number,
    from = letter.from,
    sent = letter.sent,
    read = letter.read,
    goods = goods,
  },
    line
end

-- Only what a player has sent can go back.
local function send_back(self, letter, things, why)
  if not letter.asker or (self.closed and letter.asker == self.key) then return false end
  if #things == 0 then
    library.tell(self, letter.asker, "refused", { request = "mail" }, why)
  else
    library.mail(self, letter.asker, "the post office", why, library.release(things))
  end
  return true
end

-- For a mailbox whose owner is gone.
local function dispose(self, letter, things)
  if #things == 0 or send_back(self, letter, things, "That player is gone.") then return end
  for _, thing in ipairs(things) do
    thing:destroy()
  end
end

service "directory" {
  returned = {
    mail = function(self, message)
      send_back(self, message.data, message.things, "That mailbox has no room.")
    end,
  },
}

service "mailbox" {
  -- Three letters of the greatest length fit in a page.
  export = function(self, _, page)
    return library.export_page(self, page, 3, function(entry)
      local letter = summary(entry.member, entry.data)
      letter.text = entry.data.text
      return letter
    end)
  end,
  messages = {
    mail = function(self, message)
      local letter = message.data
      if self.closed or self.index:size() >= library.max_mail then
        if send_back(self, letter, message.things, "That mailbox takes no more mail.") then
          return
        end
      end
      if self.closed then return dispose(self, letter, message.things) end
      self.last = (self.last or 0) + 1
      letter.sent, letter.read = now(), false
      keep(self, self.last, letter, message.things)
      self:send(self.key, "mail-arrived", { number = self.last, from = letter.from })
    end,
    ["mail-list"] = function(self, message)
      local letters, lines = {}, {}
      for i, entry in
        ipairs(self.index:range((message.data.page - 1) * library.page + 1, library.page))
      do
        letters[i], lines[i] = summary(entry.member, entry.data)
      end
      library.tell(
        self,
        self.key,
        "mailbox",
        { size = self.index:size(), letters = letters },
        #lines > 0 and table.concat(lines, "\n") or "You have no mail."
      )
    end,
    ["mail-read"] = function(self, message)
      local letter = letter_at(self, message.data.number)
      letter.read = true
      keep(self, message.data.number, letter, letter.things)
      local data, line = summary(message.data.number, letter)
      data.text = letter.text
      library.tell(
        self,
        self.key,
        "letter",
        data,
        line .. (letter.text ~= "" and "\n> " .. letter.text or "")
      )
    end,
    ["mail-take"] = function(self, message)
      local letter = letter_at(self, message.data.number)
      if #letter.things == 0 then refuse("Nothing is attached to that.") end
      self:send(self.key, "mail-goods", nil, library.release(letter.things))
      keep(self, message.data.number, letter, {})
    end,
    ["mail-delete"] = function(self, message)
      local letter = letter_at(self, message.data.number)
      if
        #letter.things > 0
        and not (message.data.declined and send_back(self, letter, letter.things, "Declined."))
      then
        refuse("Take what is attached first.")
      end
      self.index:remove(message.data.number)
      if not message.data.declined then
        library.tell(self, self.key, "letter_deleted", message.data, "Deleted.")
      end
    end,
    -- A few at a time, to keep within one call's limits.
    ["mail-close"] = function(self)
      self.closed = true
      for _, entry in ipairs(self.index:range(1, 10)) do
        dispose(self, entry.data, library.present(entry.data.things))
        self.index:remove(entry.member)
      end
      if self.index:size() > 0 then self:schedule("close", 0.1) end
    end,
  },
  timers = { close = function(self) self:send(self, "mail-close") end },
  returned = {
    ["mail-goods"] = function(self, message)
      library.mail(self, self.key, "the post office", "You could not carry this.", message.things)
    end,
  },
}

players {
  deleted = function(self) self:send(mailbox_of(self), "mail-close") end,
  export = function(self) return { mail = mailbox_of(self) } end,
  messages = {
    ["mail-arrived"] = function(self, message)
      local data = message.data
      if self:blocks(data.from) then
        return self:send(message.from, "mail-delete", { number = data.number, declined = true })
      end
      self:notify("mail", data, "Letter " .. data.number .. " has come from " .. data.from .. ".")
    end,
    ["mail-goods"] = function(self, message)
      local goods = library.goods(message.things)
      self:notify("mail_taken", goods, "You take " .. library.goods_text(goods) .. ".")
    end,
  },
}

library.requests { "mail-read", "mail-take", "mail-delete" }

library.verb("mail-list", {
  forms = { "mailbox", "mailbox <words>" },
  help = "List your letters, or a later page of them.",
  run = function(act)
    act.actor:send(
      mailbox_of(act.actor),
      "mail-list",
      { page = library.whole(act.words or 1, "A page") }
    )
  end,
})

for request, help in pairs {
  read = "Read a letter.",
  take = "Take what is attached to a letter.",
  delete = "Delete a letter.",
} do
  library.verb("mail-" .. request, {
    forms = "letter " .. request .. " <words>",
    help = help,
    run = function(act)
      act.actor:send(
        mailbox_of(act.actor),
        "mail-" .. request,
        { number = library.whole(act.words, "A letter's number") }
      )
    end,
  })
end

local function post(act, things)
  local name, text = library.leading_name(act.words)
  if #text > 2000 then refuse("A letter has at most 2,000 bytes.", "too_long") end
  library.parcel(act, things)
  library.forward(
    act.actor,
    name,
    "mailbox",
    "mail",
    { from = act.actor.name, text = text },
    things
  )
  return "Posted."
end

library.verb("mail", {
  forms = "mail <words>",
  help = "Give a player's name, in quotes if it has blanks, and then your letter.",
  speech = true,
  run = function(act)
    local things = type(act.data) == "table" and act.data.things or {}
    if type(things) ~= "table" or #things > 12 then
      refuse("Attach at most 12 things.", "too_many")
    end
    for _, thing in ipairs(things) do
      if type(thing) ~= "userdata" then refuse("Only things can be attached.", "not_carried") end
    end
    return post(act, things)
  end,
})

library.verb("post", {
  forms = "post <thing> to <words>",
  help = "Mail something to a player, with any words after the name.",
  object = "carried",
  speech = true,
  run = function(act) return post(act, { act.object }) end,
})
