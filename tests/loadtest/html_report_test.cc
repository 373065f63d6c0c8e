// The report as Chromium shows it, with no network.
#include "loadtest/reports/html_report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"

namespace umwelt::load {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kChromium = "/usr/bin/chromium";

class HtmlReportTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kChromium)) GTEST_SKIP() << "Chromium is not installed";
  }

  // The markup that the page's script has made.
  std::string Render(const std::string& html) const {
    // Chromium's sandbox does not work for root, or in most containers.
    const ProcessResult ending =
        Process({.arguments = {"--headless=new", "--no-sandbox", "--disable-gpu",
                               "--disable-dev-shm-usage", "--no-proxy-server",
                               "--disable-background-networking",
                               "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom",
                               dir.Put("report.html", html)},
                 .variables = {"HOME=" + dir.path().string()},
                 .program = kChromium})
            .Wait();
    const size_t start = ending.out.find("<h1>");
    EXPECT_NE(start, std::string::npos) << ending.err;
    return start == std::string::npos ? "" : ending.out.substr(start);
  }

  TempDir dir;
};

TEST_F(HtmlReportTest, ShowsWhatAServerSaidAsText) {
  v1::LoadReport report;
  report.add_problems("<script> & co");
  report.add_problems("</script><!-- REPORT_JSON");
  const std::string page = Render(HtmlReport(report));
  EXPECT_THAT(page, HasSubstr("&lt;script&gt; &amp; co"));
  EXPECT_THAT(page, HasSubstr("&lt;/script&gt;&lt;!-- REPORT_JSON"));
}

TEST_F(HtmlReportTest, MarksAMissedGoal) {
  v1::BenchReport report;
  v1::Figure& figure = *report.add_benchmarks()->add_figures();
  figure.set_goal("at most 150");
  EXPECT_THAT(Render(HtmlReport(report)), HasSubstr("holds: at most 150"));
  figure.set_missed(true);
  const std::string page = Render(HtmlReport(report));
  EXPECT_THAT(page, HasSubstr("missed: at most 150"));
  EXPECT_THAT(page, Not(HasSubstr("holds: at most")));
}

TEST_F(HtmlReportTest, KeepsASpikeInALongRunAndLeavesOutEmptyPlots) {
  v1::LoadReport report;
  for (int second = 1; second <= 10'000; ++second) {
    v1::LoadSample& sample = *report.add_samples();
    sample.set_second(second);
    sample.set_p99_ms(second == 4321 ? 500 : 1);
  }
  const std::string page = Render(HtmlReport(report));
  EXPECT_THAT(page, HasSubstr("Latency, ms, on a scale up to 500"));
  EXPECT_THAT(page, Not(HasSubstr("Beats")));
}

}  // namespace
}  // namespace umwelt::load
