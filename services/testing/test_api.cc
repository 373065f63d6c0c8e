#include "services/testing/test_api.h"

#include <array>
#include <cmath>

#include "actors/rules/core/data.h"
#include "actors/rules/language/text.h"
#include "actors/rules/scripting/lua/stack.h"
#include "services/system/data_json.h"
#include "services/testing/lua_messages.h"
#include "services/testing/test_run.h"

namespace umwelt::tester {
namespace {

std::string TextArgument(lua_State* lua, int index, std::string_view what) {
  return lua_isnoneornil(lua, index) ? "" : std::string(scripting::TextAt(lua, index, what));
}

Millis SpanArgument(lua_State* lua, int index) {
  const double most = std::chrono::duration<double>(TestWorld::kMaxAge).count();
  return Millis(std::llround(1000 * scripting::NumberAt(lua, index, "the seconds", 0, most)));
}

size_t PlayerArgument(lua_State* lua) { return luaL_checkinteger(lua, 1); }

// Ends the step, and gives the value.
template <typename Value>
Value EndStepWith(lua_State* lua, absl::StatusOr<Value> value) {
  TestRun::Of(lua).EndStep(lua, value.status());
  return *std::move(value);
}

template <typename Message>
void PushAndClear(lua_State* lua, std::vector<Message>& messages, const ThingsByHandle& scene) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const Message& message : std::exchange(messages, {})) {
    PushMessage(lua, message, scene);
    lua_rawseti(lua, -2, ++count);
  }
}

int ApiTest(lua_State* lua) {
  TestRun::Of(lua).AddTest(lua, Sanitize(TextArgument(lua, 1, "a test's name")));
  return 0;
}

int ApiRequire(lua_State* lua) {
  TestRun::Of(lua).Require(lua, TextArgument(lua, 1, "a file's name"));
  return 1;
}

int ApiPrint(lua_State* lua) {
  TestRun::Of(lua).Print(lua, std::string(scripting::StringAt(lua, 1)));
  return 0;
}

int ApiExpectFault(lua_State* lua) {
  std::optional<std::string> text;
  if (!lua_isnoneornil(lua, 1)) text = TextArgument(lua, 1, "the fault's text");
  return scripting::PushFlag(lua, TestRun::Of(lua).ExpectFault(text));
}

int ApiNow(lua_State* lua) {
  lua_pushnumber(lua, static_cast<double>(MillisOf(TestRun::Of(lua).world(lua).Now())) / 1000);
  return 1;
}

int ApiWait(lua_State* lua) {
  TestRun& run = TestRun::Of(lua);
  const Millis span = lua_gettop(lua) == 0 ? TestWorld::kSettlingTime : SpanArgument(lua, 1);
  run.EndStep(lua, run.BeginStep(lua).Wait(span));
  return 0;
}

template <TestWorld::Ending kEnding>
int ApiRestart(lua_State* lua) {
  // Starting a node costs what many commands do.
  constexpr int kSteps = 100;
  TestRun& run = TestRun::Of(lua);
  const Millis downtime = SpanArgument(lua, 1);
  run.EndStep(lua, run.BeginStep(lua, kSteps).Restart(kEnding, downtime));
  return 0;
}

int ApiPlayer(lua_State* lua) {
  const std::string name = TextArgument(lua, 1, "a player's name");
  const std::string kind = TextArgument(lua, 2, "kind");
  const std::string place = TextArgument(lua, 3, "place");
  // Everybody in the Place perceives each one who is added.
  constexpr int kSteps = 50;
  TestWorld& world = TestRun::Of(lua).BeginStep(lua, kSteps);
  const size_t number = EndStepWith(lua, world.AddPlayer(name, kind, place));
  lua_pushinteger(lua, static_cast<lua_Integer>(number));
  lua_pushinteger(lua, static_cast<lua_Integer>(Raw(world.player(number).character)));
  return 2;
}

template <absl::Status (TestWorld::*kAct)(size_t)>
int ApiSession(lua_State* lua) {
  TestRun& run = TestRun::Of(lua);
  run.EndStep(lua, (run.BeginStep(lua).*kAct)(PlayerArgument(lua)));
  return 0;
}

int ApiSubmit(lua_State* lua) {
  v1::Command command;
  if (lua_type(lua, 2) == LUA_TSTRING) {
    command.set_text(TextArgument(lua, 2, "the line"));
  } else {
    ReadMessage(lua, 2, "an order", *command.mutable_order());
  }
  if (const auto fault = FaultOfOutsideData(command.order().data(), true))
    scripting::Raise(lua, "the data {}", *fault);
  TestWorld& world = TestRun::Of(lua).BeginStep(lua);
  const size_t number = PlayerArgument(lua);
  PushMessage(lua, EndStepWith(lua, world.Submit(number, command)), world.player(number).scene);
  return 1;
}

// Takes what a player has been sent of one sort since the last call, or reads what it now has.
int ApiReceived(lua_State* lua) {
  ScriptedPlayer& player = TestRun::Of(lua).world(lua).player(PlayerArgument(lua));
  const std::string_view sort = scripting::StringAt(lua, 2);
  lua_Integer count = 0;
  if (sort == "lines") {
    lua_newtable(lua);
    for (const std::string& line : std::exchange(player.lines, {})) {
      scripting::PushText(lua, line);
      lua_rawseti(lua, -2, ++count);
    }
  } else if (sort == "scene") {
    lua_newtable(lua);
    for (const uint64_t handle : player.order) {
      PushMessage(lua, player.scene.at(handle), player.scene);
      lua_rawseti(lua, -2, ++count);
    }
  } else if (sort == "notes") {
    PushAndClear(lua, player.notes, player.scene);
  } else if (sort == "chat") {
    PushAndClear(lua, player.chat, player.scene);
  } else if (sort == "events") {
    PushAndClear(lua, player.events, player.scene);
  } else if (sort == "known") {
    PushMessage(lua, player.known, player.scene);
  } else {
    PushMessage(lua, player.surroundings, player.scene);
  }
  // Or an endless loop around this would take minutes to be stopped.
  constexpr int64_t kInstructionsPerItem = 200;
  scripting::Charge(lua, (count + 1) * kInstructionsPerItem);
  return 1;
}

template <typename Request, typename Response = google::protobuf::Empty>
int ApiAdmin(lua_State* lua) {
  Request request;
  ReadMessage(lua, 1, "the request", request);
  WorldService& service = TestRun::Of(lua).BeginStep(lua).service();
  PushMessage(lua, EndStepWith(lua, service.Admin<Response>(request)), {});
  return 1;
}

int ApiExport(lua_State* lua) {
  v1::AccountRequest request;
  ReadMessage(lua, 1, "the request", request);
  WorldService& service = TestRun::Of(lua).BeginStep(lua).service();
  const auto exported = service.Admin<v1::ExportResponse>(request);
  PushMessage(lua,
              EndStepWith(lua, exported.ok() ? DataFromJson(exported->json()) : exported.status()),
              {});
  return 1;
}

int ApiKinds(lua_State* lua) {
  const std::string kind = TextArgument(lua, 1, "a kind");
  const auto kinds = EndStepWith(lua, TestRun::Of(lua).world(lua).KindsUnder(kind));
  lua_newtable(lua);
  for (const std::string_view key : kinds) {
    scripting::PushText(lua, key);
    lua_pushboolean(lua, 1);
    lua_rawset(lua, -3);
  }
  return 1;
}

int ApiTotal(lua_State* lua) {
  const std::string kind = TextArgument(lua, 1, "a kind");
  const uint64_t total = EndStepWith(lua, TestRun::Of(lua).BeginStep(lua).Total(kind));
  lua_pushinteger(lua, static_cast<lua_Integer>(total));
  return 1;
}

constexpr auto kTestApi = std::to_array<luaL_Reg>({
    {"test", ApiTest},
    {"require", ApiRequire},
    {"print", ApiPrint},
    {"expect_fault", ApiExpectFault},
    {"now", ApiNow},
    {"wait", ApiWait},
    {"restart", ApiRestart<TestWorld::Ending::kClean>},
    {"crash", ApiRestart<TestWorld::Ending::kCrash>},
    {"player", ApiPlayer},
    {"login", ApiSession<&TestWorld::LogIn>},
    {"logout", ApiSession<&TestWorld::LogOut>},
    {"disconnect", ApiSession<&TestWorld::Disconnect>},
    {"submit", ApiSubmit},
    {"received", ApiReceived},
    {"spawn", ApiAdmin<v1::SpawnRequest, v1::SpawnResponse>},
    {"teleport", ApiAdmin<v1::TeleportRequest, v1::TeleportResponse>},
    {"inspect", ApiAdmin<v1::InspectRequest, v1::InspectResponse>},
    {"send", ApiAdmin<v1::SendRequest, v1::SendResponse>},
    {"mute", ApiAdmin<v1::MuteOrder>},
    {"kick", ApiAdmin<v1::KickRequest>},
    {"delete_character", ApiAdmin<v1::DeleteCharacterOrder>},
    {"export", ApiExport},
    {"kinds", ApiKinds},
    {"total", ApiTotal},
    {},
});

}  // namespace

void PushTestApi(lua_State* lua) {
  lua_newtable(lua);
  luaL_setfuncs(lua, kTestApi.data(), 0);
}

}  // namespace umwelt::tester
