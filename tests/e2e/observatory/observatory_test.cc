// The observatory of the real binary: its JSON, and its page in Chromium.
#include <algorithm>
#include <future>

#include <fmt/format.h>
#include <httplib.h>

#include "tests/e2e/cluster/cluster.h"
#include "umwelt/v1/observatory.pb.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// As ClusterTest's nodes have it.
constexpr const char* kAdminToken = "the-admin-token";
constexpr const char* kApi = "/observatory/api/";

std::filesystem::path Glasswick() { return SourcePath("tests/e2e/observatory/world"); }

void StartAlone(Server& server) {
  Invocation invocation = server.Serve();
  invocation.variables.push_back(std::string("UMWELT_ADMIN_TOKEN=") + kAdminToken);
  server.Start(invocation);
}

httplib::Response Fetch(const Server& server, const std::string& path,
                        const httplib::Headers& headers = {}) {
  httplib::Client client("http://" + server.ports().http_listen());
  client.set_read_timeout(kTimeout);
  client.set_url_encode(false);
  const httplib::Result result = client.Get(path, headers);
  if (!result) throw std::runtime_error("there is no answer for " + path);
  return *result;
}

httplib::Response Call(const Server& server, const std::string& call,
                       const std::string& token = kAdminToken) {
  return Fetch(server, kApi + call, {{"Authorization", "Bearer " + token}});
}

template <typename Message>
Message Ask(const Server& server, const std::string& call) {
  return FromJson<Message>(Call(server, call).body);
}

// Creatures by Place.
std::map<std::string, uint32_t> CreaturesIn(const v1::Census& census) {
  std::map<std::string, uint32_t> all;
  for (const v1::Census::Shard& shard : census.shards())
    all.insert(shard.creatures().begin(), shard.creatures().end());
  return all;
}

std::map<std::string, uint32_t> AllOfGlasswick() {
  return {{"barn", 2}, {"cellar", 1}, {"inn", 3}};
}

uint64_t IdOf(const Server& server, const std::string& text) {
  return Ask<v1::SearchResponse>(server, "search?text=" + text).matches().at(0).id();
}

// Empty until the observer has perceived anything.
Words PhrasesOf(const v1::Comparison& comparison) {
  Words phrases;
  for (const auto& perceived : comparison.perception().things()) {
    if (!perceived.thing().self()) phrases.push_back(perceived.phrase());
  }
  return phrases;
}

// Follows the dialog until the liar is heard to lie.
v1::DialogTrace AwaitLie(const Server& server) {
  std::string cursor;
  v1::DialogTrace lie;
  Eventually([&] {
    const auto hearsay = Ask<v1::Hearsay>(server, "dialog?cursor=" + cursor);
    cursor = hearsay.cursor();
    for (const v1::DialogTrace& trace : hearsay.heard().traces()) {
      if (trace.speaker_name() == "liar" && trace.meant().text() == "<u>the miller</u>")
        lie = trace;
    }
    return lie.has_said();
  });
  return lie;
}

// Runs one class of page_test.py on the page of `server`.
void RunPageTests(const Server& server, const std::filesystem::path& world,
                  const std::string& tests) {
  constexpr int kSkipped = 77;
  const v1::ServeReport& ports = server.ports();
  if (!std::filesystem::exists("/usr/bin/python3")) GTEST_SKIP() << "Python is not installed";
  const ProcessResult ending =
      Process({.arguments = {"-B", SourcePath("tests/e2e/observatory/page_test.py"), tests},
               .variables = {"PROGRAM=" + PathOfUmwelt(), "WORLD=" + world.string(),
                             "HTTP=" + ports.http_listen(), "GAME=" + ports.listen(),
                             "ADMIN=" + ports.admin_listen(),
                             std::string("UMWELT_ADMIN_TOKEN=") + kAdminToken},
               .program = "/usr/bin/python3"})
          .Wait();
  if (ending.status == kSkipped) GTEST_SKIP() << ending.err;
  EXPECT_EQ(ending.status, 0) << ending.out << ending.err;
}

class ObservatoryAlone : public testing::Test {
 protected:
  void SetUp() override { StartAlone(server); }

  Server server{Glasswick()};
};

TEST_F(ObservatoryAlone, TellsNothingOfTheWorldWithoutTheToken) {
  for (const std::string call :
       {"chart", "census", "dialog", "search?text=rat", "place?key=inn", "entity?subject=inn"}) {
    EXPECT_EQ(Call(server, call).status, 200) << call;
    EXPECT_EQ(Fetch(server, kApi + call).status, 401) << call;
    EXPECT_EQ(Call(server, call, "a-wrong-guess").body, "the admin token is wrong\n") << call;
  }
  EXPECT_EQ(Call(server, "chart", "").status, 401);
  EXPECT_EQ(Call(server, "chart", "the-admin-toke").status, 401);
  EXPECT_EQ(Fetch(server, fmt::format("{}chart?token={}", kApi, kAdminToken)).status, 401);
  EXPECT_THAT(Fetch(server, "/observatory/").body, Not(HasSubstr("Glasswick")));

  const std::string log = server.Stop().err;
  EXPECT_THAT(log, HasSubstr("admin token refused"));
  EXPECT_THAT(log, Not(HasSubstr("a-wrong-guess")));
  EXPECT_THAT(log, Not(HasSubstr(kAdminToken)));
}

TEST_F(ObservatoryAlone, ServesEachFileOfThePageFromTheBinary) {
  EXPECT_EQ(Fetch(server, "/").get_header_value("Location"), "observatory/");
  EXPECT_EQ(Fetch(server, "/observatory").status, 302);
  const httplib::Response page = Fetch(server, "/observatory/");
  EXPECT_THAT(page.body, HasSubstr("Admin token"));
  EXPECT_THAT(page.get_header_value("Content-Security-Policy"), HasSubstr("default-src 'none'"));

  const std::filesystem::path folder = SourcePath("services/observatory/page");
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    const std::string path = "/observatory/" + file.path().lexically_relative(folder).string();
    EXPECT_TRUE(Fetch(server, path).body == ReadWholeFile(file.path())) << path;
  }
  // A range is ignored, as HTTP allows.
  const httplib::Response ranged = Fetch(server, "/observatory/", {{"Range", "bytes=2-8"}});
  EXPECT_EQ(ranged.status, 200);
  EXPECT_EQ(ranged.body, page.body);
  for (const std::string& path :
       Words{"/nothing", "/observatory/../observatory.cc", "/" + std::string(8000, 'a')}) {
    EXPECT_EQ(Fetch(server, path).status, 404);
  }
}

TEST_F(ObservatoryAlone, SaysWhatIsWrongWithACall) {
  const std::map<std::string, std::string> answers = {
      {"nothing", "404 there is no call \"nothing\""},
      {"place", "400 \"key\" is missing"},
      {"place?key=moon", "404 the world has no Place \"moon\""},
      {"place?key=%FF", "400 \"key\" is not UTF-8"},
      {"place?key=inn&observer=-1", "400 \"observer\" is not an entity's id"},
      {"place?key=inn&observer=99999999999999999999", "400 \"observer\" is not an entity's id"},
      {"place?key=inn&ground=x", "400 \"ground\" is not a stamp that a node has given"},
      {"entity", "400 \"subject\" is missing"},
      {"entity?subject=77", "404 there is no Place, entity or player \"77\""},
      {"search?text=%20", "400 \"text\" is missing"},
      {"dialog?cursor=!", "400 \"cursor\" is not one that a node has given"},
      {"dialog?cursor=AAAA", "400 \"cursor\" is not one that a node has given"}};
  for (const auto& [call, answer] : answers) {
    const httplib::Response response = Call(server, call);
    EXPECT_EQ(fmt::format("{} {}", response.status, response.body), answer + "\n") << call;
  }
}

TEST_F(ObservatoryAlone, ChartsAndCountsTheWorld) {
  const auto chart = Ask<v1::WorldChart>(server, "chart");
  EXPECT_EQ(chart.start(), "square");
  EXPECT_EQ(chart.regions_size(), 2);
  ASSERT_EQ(chart.places_size(), 5);
  EXPECT_EQ(chart.places(0).name(), "The Barn");
  EXPECT_EQ(chart.places(0).exits(0).to(), "lane");
  EXPECT_EQ(chart.kinds().at("rat").phrase(), "a rat");

  const Client ann(server, server.Token("Ann"));
  const auto census = Ask<v1::Census>(server, "census");
  EXPECT_EQ(CreaturesIn(census), AllOfGlasswick());
  EXPECT_EQ(census.status().revision(), chart.revision());
  ASSERT_EQ(census.shards_size(), 2);
  const v1::Census::Shard& town = census.shards(1);
  EXPECT_EQ(town.players().at("square"), 1);
  EXPECT_EQ(town.kinds().at("rat"), 1);
  EXPECT_GT(town.messages(), 0);

  EXPECT_EQ(Ask<v1::SearchResponse>(server, "search?text=RAT").matches_size(), 3);
  EXPECT_EQ(IdOf(server, "ann"), server.Inspect("Ann").entities(0).id());
}

TEST_F(ObservatoryAlone, ComparesAPlaceWithWhatIsPerceivedThere) {
  Client ann(server, server.Token("Ann"));
  const std::string call = fmt::format("place?key=square&observer={}", IdOf(server, "ann"));
  const auto seeing = Ask<v1::Comparison>(server, call);
  EXPECT_THAT(PhrasesOf(seeing), testing::UnorderedElementsAre("a ruby", "a pebble"));
  EXPECT_EQ(std::ranges::count(seeing.truth().entities(), "charm", &v1::EntityReport::kind), 1);
  EXPECT_EQ(seeing.surroundings().exits_size(), 3);

  ASSERT_EQ(ann.Do("close eyes"), v1::OUTCOME_OK);
  const auto blind = Ask<v1::Comparison>(server, call);
  EXPECT_THAT(PhrasesOf(blind), IsEmpty());
  EXPECT_THAT(blind.perception().explanations(),
              Contains(testing::Property(&v1::StimulusReport::verdict, "its sight is closed")));

  ASSERT_EQ(ann.Do("east"), v1::OUTCOME_OK);
  const auto gone = Ask<v1::Comparison>(server, call);
  EXPECT_FALSE(gone.has_perception());
  ASSERT_EQ(gone.truth().entities_size(), 2);
  const std::string by_thing =
      fmt::format("place?key=square&observer={}", gone.truth().entities(0).id());
  EXPECT_FALSE(Ask<v1::Comparison>(server, by_thing).has_perception());
}

class ObservatoryOfGround : public testing::Test {
 protected:
  void SetUp() override { StartAlone(server); }

  const std::filesystem::path world = SourcePath("tests/e2e/observatory/ground_world");
  Server server{world};
};

TEST_F(ObservatoryOfGround, SendsTheCellsOnceAndWhatIsInSightEachTime) {
  Client ann(server, server.Token("Ann"));
  const std::string call = fmt::format("place?key=yard&observer={}", IdOf(server, "ann"));
  const auto first = Ask<v1::Comparison>(server, call);
  const v1::Comparison::Ground& ground = first.ground();
  ASSERT_EQ(ground.cells().size(), 15 * 7);
  EXPECT_EQ(ground.terrains(ground.cells()[(4 * 15) + 3]).key(), "water");
  EXPECT_THAT(first.perception().cells(), Contains(15 + 10));
  EXPECT_THAT(first.perception().cells(), Not(Contains(15 + 11)));

  ASSERT_EQ(ann.Do("close eyes"), v1::OUTCOME_OK);
  const auto next = Ask<v1::Comparison>(server, fmt::format("{}&ground={}", call, ground.stamp()));
  EXPECT_EQ(next.ground().stamp(), ground.stamp());
  EXPECT_THAT(next.ground().cells(), IsEmpty());
  EXPECT_THAT(next.perception().cells(), IsEmpty());
}

TEST_F(ObservatoryOfGround, GivesOnlyThePositionsOfMostOfACrowd) {
  const auto field = Ask<v1::Comparison>(server, "place?key=field");
  EXPECT_EQ(field.truth().entities_size(), 150);
  EXPECT_EQ(field.crowd().x_size(), 50);
}

TEST_F(ObservatoryOfGround, IsDrawnInChromium) { RunPageTests(server, world, "Ground"); }

// Nothing in the harbour thinks, so once it has started its actors take no message of their own.
TEST(ObservatoryOfStillWorld, LookingAddsNothingToAShardsLoad) {
  Server server;
  StartAlone(server);
  const auto messages = [&](int64_t& after_ms) {
    v1::Census census;
    EXPECT_TRUE(Eventually([&] {
      census = Ask<v1::Census>(server, "census");
      return census.time_ms() > after_ms;
    }));
    after_ms = census.time_ms();
    return census.shards().at(0).messages();
  };
  int64_t time_ms = 0;
  EXPECT_TRUE(Eventually([&] {
    const double before = messages(time_ms);
    return messages(time_ms) == before;
  }));
}

TEST(ObservatoryOfCircle, LaysOutEveryRoomInChromium) {
  const auto source = CircleWorld();
  if (!source) GTEST_SKIP() << "the stock CircleMUD world is not here";
  const TempDir dir;
  ASSERT_EQ(Umwelt({"import", "circle", *source, dir / "circle"}).status, 0);
  Server server(dir / "circle");
  StartAlone(server);
  RunPageTests(server, dir / "circle", "Circle");
}

// Node "a" has the fields, and "b" the town, where all the talk is.
class ObservatoryOfCluster : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    std::filesystem::remove_all(world.path());
    std::filesystem::copy(Glasswick(), world.path());
    Add("a");
    Add("b");
    Move("fields", "a");
    Move("town", "b");
  }
};

TEST_F(ObservatoryOfCluster, AnyNodeShowsAllOfIt) {
  for (const Server& node : nodes) {
    EXPECT_TRUE(Eventually(
        [&] { return CreaturesIn(Ask<v1::Census>(node, "census")) == AllOfGlasswick(); }));
  }
  const Server& far = nodes[0];
  EXPECT_EQ(Ask<v1::Census>(far, "census").node(), "a");
  const uint64_t liar = IdOf(far, "liar");
  const std::string inn = fmt::format("place?key=inn&observer={}", liar);
  EXPECT_TRUE(Eventually([&] { return PhrasesOf(Ask<v1::Comparison>(far, inn)).size() == 2; }));
  EXPECT_TRUE(Ask<v1::InspectResponse>(far, fmt::format("entity?subject={}", liar)).has_mind());
  const v1::DialogTrace lie = AwaitLie(far);
  EXPECT_EQ(lie.said().text(), "the tinker");
  EXPECT_THAT(lie.causes(), Contains(v1::DISTORTION_FIXED_LIE));
}

TEST_F(ObservatoryOfCluster, PagesThatWaitForAFrozenNodeLeaveRoomForHealthChecks) {
  nodes[1].process().Signal(SIGSTOP);
  std::atomic<bool> refused = false;
  std::atomic<bool> over = false;
  std::vector<std::future<void>> pages;
  pages.reserve(10);
  while (pages.size() < pages.capacity()) {
    pages.push_back(std::async(std::launch::async, [&] {
      while (!over && !refused) {
        if (Call(nodes[0], "place?key=inn").status == 429) refused = true;
      }
    }));
  }
  EXPECT_TRUE(Eventually([&] { return refused.load(); }));
  EXPECT_EQ(nodes[0].Get("/healthz").status, 200);
  EXPECT_EQ(nodes[0].Get("/metrics").status, 200);
  over = true;
  nodes[1].Stop(SIGKILL);
  pages.clear();

  // The page goes on, and finds the town on the node that is left.
  EXPECT_TRUE(Eventually([&] {
    const auto census = Ask<v1::Census>(nodes[0], "census");
    return census.status().nodes_size() == 1 && CreaturesIn(census) == AllOfGlasswick();
  }));
}

TEST_F(ObservatoryOfCluster, MapWorksInChromium) { RunPageTests(nodes[0], world.path(), "Map"); }

TEST_F(ObservatoryOfCluster, OtherViewsWorkInChromium) {
  RunPageTests(nodes[0], world.path(), "Views");
}

}  // namespace
}  // namespace umwelt
