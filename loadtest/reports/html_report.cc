#include "loadtest/reports/html_report.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "loadtest/reports/text_report.h"
#include "services/system/json.h"

namespace umwelt::load {
namespace {

// Protobuf's printer writes "<" as \u003c, so no text in the report can end its <script> element.
std::string PageWith(const google::protobuf::Message& report) {
  return absl::StrReplaceAll(PageTemplate(), {{"REPORT_JSON", cli::JsonOf(report)}});
}

absl::Status CannotWrite(const std::filesystem::path& file) {
  return absl::FailedPreconditionError(
      fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

}  // namespace

std::string HtmlReport(const v1::LoadReport& report) {
  v1::Benchmark page;
  page.set_title(
      fmt::format("Umwelt under load: {}, for {} s", report.scenario(), report.seconds()));
  for (const v1::Figure& figure : FiguresOf(report)) *page.add_figures() = figure;
  *page.add_runs()->mutable_load() = report;
  return PageWith(page);
}

std::string HtmlReport(const v1::BenchReport& report) { return PageWith(report); }

absl::Status CheckWritable(const std::filesystem::path& file) {
  if (file.empty()) return absl::OkStatus();
  std::error_code error;
  const bool is_new = !std::filesystem::exists(std::filesystem::symlink_status(file, error));
  if (!std::ofstream(file, std::ios::app)) return CannotWrite(file);
  if (is_new) std::filesystem::remove(file, error);
  return absl::OkStatus();
}

absl::Status WriteReport(const std::filesystem::path& file, const std::string& text) {
  std::ofstream stream(file);
  return stream << text << std::flush ? absl::OkStatus() : CannotWrite(file);
}

}  // namespace umwelt::load
