// A report as one HTML file, with plots.
#pragma once

#include <filesystem>
#include <string>

#include <absl/status/status.h>

#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

std::string PageOf(const v1::LoadReport& report);
std::string PageOf(const v1::BenchReport& report);

// So that a long run does not end in finding that its report has nowhere to go. An empty path
// passes.
absl::Status CheckWritable(const std::filesystem::path& file);
absl::Status Save(const std::filesystem::path& file, const std::string& text);

}  // namespace umwelt::load
