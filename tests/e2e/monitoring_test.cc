// The alerts and the dashboard in deploy/, against promtool and a real node.
#include <regex>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

std::set<std::string> Captures(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

std::string AlertRules() { return ReadWholeFile(SourcePath("deploy/prometheus/alerts.yaml")); }

Words DashboardQueries() {
  const auto dashboard =
      FromJson<google::protobuf::Struct>(ReadWholeFile(SourcePath("deploy/grafana/umwelt.json")));
  Words queries;
  for (const auto& panel : dashboard.fields().at("panels").list_value().values()) {
    for (const auto& target : panel.struct_value().fields().at("targets").list_value().values()) {
      queries.push_back(target.struct_value().fields().at("expr").string_value());
    }
  }
  return queries;
}

class Promtool : public testing::Test {
 protected:
  void SetUp() override {
    if (Ask({"--version"}).status != 0) GTEST_SKIP() << "promtool is not installed";
  }

  static ProcessResult Ask(const Words& arguments) {
    return Process({.arguments = arguments, .program = "promtool"}).Wait();
  }

  static void ExpectAccepted(const Words& arguments) {
    const ProcessResult ending = Ask(arguments);
    EXPECT_EQ(ending.status, 0) << ending.out << ending.err;
  }
};

TEST_F(Promtool, PassesTheAlertsTests) {
  ExpectAccepted({"check", "config", SourcePath("deploy/prometheus/prometheus.yaml")});
  ExpectAccepted({"test", "rules", SourcePath("deploy/prometheus/alerts_test.yaml")});
}

TEST_F(Promtool, ParsesEachQueryOfTheDashboard) {
  std::string rules = "groups:\n- name: dashboard\n  rules:\n";
  int number = 0;
  for (const std::string& query : DashboardQueries()) {
    rules += fmt::format("  - {{record: query{}, expr: '{}'}}\n", ++number,
                         std::regex_replace(query, std::regex(R"(\$__rate_interval)"), "1m"));
  }
  ASSERT_GT(number, 0);
  const TempDir dir;
  ExpectAccepted({"check", "rules", dir.Put("rules.yaml", rules)});
}

TEST(Monitoring, EachAlertHasATestAndARemedy) {
  const std::set<std::string> alerts = Captures(AlertRules(), R"(alert: (\w+))");
  ASSERT_FALSE(alerts.empty());
  EXPECT_EQ(Captures(ReadWholeFile(SourcePath("deploy/prometheus/alerts_test.yaml")),
                     R"(- alertname: (\w+))"),
            alerts);
  EXPECT_THAT(Captures(ReadWholeFile(SourcePath("docs/cluster.md")), R"(\| `(\w+)` \|)"),
              testing::IsSupersetOf(alerts));
}

TEST(Monitoring, AsksOnlyForMetricsAndLabelsThatANodeHas) {
  Server server;
  server.Start();
  ASSERT_EQ(server.Play("Ann", "look\n").status, 0);
  std::string page;
  ASSERT_TRUE(Eventually([&] {
    page = server.Get("/metrics").body;
    return page.find("\numwelt_streams_closed_total") != std::string::npos;
  }));
  const std::set<std::string> metrics = Captures(page, R"(\n(\w+))");

  Words queries = DashboardQueries();
  queries.push_back(AlertRules());
  for (const std::string& query : queries) {
    const std::set<std::string> used = Captures(query, R"(((?:umwelt|process)_\w+))");
    ASSERT_FALSE(used.empty()) << query;
    EXPECT_THAT(metrics, testing::IsSupersetOf(used)) << query;
    EXPECT_THAT(Captures(page, R"([{,](\w+)=")"),
                testing::IsSupersetOf(Captures(query, R"(by \((\w+)\))")))
        << query;
  }
}

}  // namespace
}  // namespace umwelt
