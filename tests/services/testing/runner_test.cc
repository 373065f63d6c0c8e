// What tests/e2e/test_command_test.cc cannot reach through the binary.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/lua/standard_library.h"
#include "loadtest/harness/files.h"
#include "services/content/loader.h"
#include "services/testing/lua_messages.h"
#include "services/testing/test_runner.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt::tester {
namespace {

using testing::HasSubstr;

template <typename Message>
Message Parsed(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

// Runs `code` with `given` as its argument, and reads what it returns. Returns the error, if any.
std::string Exchange(const google::protobuf::Message& given, const std::string& code,
                     google::protobuf::Message& returned, const ThingsByHandle& scene = {}) {
  ScriptNotes notes;
  scripting::CallContext context{.notes = notes};
  scripting::Budget budget = scripting::kCallBudget;
  scripting::Sandbox().Run(context, budget, {}, [&](lua_State* lua) {
    scripting::OpenLibrary(lua);
    if (luaL_loadstring(lua, code.c_str()) != LUA_OK) lua_error(lua);
    PushMessage(lua, given, scene);
    lua_call(lua, 1, 1);
    ReadMessage(lua, -1, "it", returned);
  });
  return notes.empty() ? "" : notes.front().text;
}

TEST(LuaMessages, DataComesBackAsItWent) {
  const auto data = Parsed<v1::Data>(R"(record {
    fields { index: 7 value { flag: false } }
    fields { name: "big" value { integer: 9007199254740993 } }
    fields { name: "empty" value { list {} } }
    fields { name: "goods" value { list { items { handle: 5 } items { handle: 0 } } } }
    fields { name: "share" value { number: 2 } }
    fields { name: "word" value { text: "" } } })");
  v1::Data back;
  EXPECT_EQ(Exchange(data, R"(local data = ...
      assert(data.goods[1].noun == "coin" and data.goods[1].count == 50000)
      assert(data.goods[2].noun == nil)
      return data)",
                     back, {{5, Parsed<v1::Thing>(R"(handle: 5 noun: "coin" count: 50000)")}}),
            "");
  EXPECT_EQ(back.DebugString(), data.DebugString());
}

TEST(LuaMessages, HaveWordsForEnumeratorsAndNilForWhatIsEmpty) {
  v1::Order order;
  EXPECT_EQ(Exchange(Parsed<v1::Chat>(R"(type: TYPE_PRESENT names: "Ann" names: "Bob")"),
                     R"(local chat = ...
      assert(chat.group == nil)
      return { verb = chat.type, words = chat.names[2], data = { chat.count } })",
                     order),
            "");
  EXPECT_EQ(order.ShortDebugString(),
            R"(verb: "present" words: "Bob" data { list { items { integer: 0 } } })");
}

TEST(LuaMessages, RefuseWhatDataCannotHave) {
  v1::Data data;
  EXPECT_THAT(Exchange(data, "local t = {} t[1] = t return t", data), HasSubstr("nested"));
  EXPECT_THAT(Exchange(v1::Data(), "return { print }", data), HasSubstr("a function"));
  EXPECT_THAT(Exchange(v1::Data(), "return { 0 / 0 }", data), HasSubstr("finite"));
  EXPECT_THAT(Exchange(v1::Data(), "return { [true] = 1 }", data), HasSubstr("a key"));
}

TEST(ScriptedPlayer, KeepsNotesAndChatAndTheLatestThatIsKnown) {
  ScriptedPlayer player("Ann", EntityId{1});
  const auto response = Parsed<v1::PlayResponse>(R"(
    percepts { known { integer: 1 } }
    percepts { note { name: "quest_done" } }
    percepts { text: "Bob: hello" chat { words: "hello" } }
    percepts { known { integer: 2 } })");
  player.Deliver({.percepts = {std::make_shared<std::string>(response.SerializeAsString())}});
  EXPECT_EQ(player.known.integer(), 2);
  EXPECT_EQ(player.notes.at(0).name(), "quest_done");
  EXPECT_EQ(player.chat.at(0).words(), "hello");
  EXPECT_THAT(player.lines, testing::ElementsAre("Bob: hello"));
}

TEST(TestRunner, RunsFilesThatAreInNoFolder) {
  const LoadedWorld loaded = LoadWorld(SourcePath("tests/e2e/tested_world"));
  const std::vector<TestFile> files = {
      {"library/tests/helpers.lua", "return { name = 'Ann' }"},
      {"library/tests/mail.lua", R"(local helpers = require "helpers"
        test("one", function() player(helpers.name):must("look") end)
        test("two", function() expect(1):equals(2) end))"}};
  const absl::StatusOr<TestReport> report = RunTests(loaded.world, files, {});
  ASSERT_TRUE(report.ok()) << report.status();
  EXPECT_EQ(report->passed, 1);
  ASSERT_EQ(report->failures.size(), 1);
  EXPECT_EQ(report->failures[0].file, "library/tests/mail.lua");
  EXPECT_EQ(report->failures[0].line, 3);
}

}  // namespace
}  // namespace umwelt::tester
