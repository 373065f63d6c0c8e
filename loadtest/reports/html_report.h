// A report as one HTML file, with plots. page/report.js lays it out.
#pragma once

#include <filesystem>
#include <string>

#include <absl/status/status.h>

#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

std::string HtmlReport(const v1::LoadReport& report);
std::string HtmlReport(const v1::BenchReport& report);

// page/report.html with its scripts, as the build embeds it.
const char* PageTemplate();

// Called first, so that a long run does not end with a report that cannot be saved. An empty path
// passes.
absl::Status CheckWritable(const std::filesystem::path& file);
absl::Status WriteReport(const std::filesystem::path& file, const std::string& text);

}  // namespace umwelt::load
