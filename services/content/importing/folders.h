// Looks through the folders of another game's world.
#pragma once

#include <filesystem>
#include <set>

namespace umwelt {

// Empty if the folder cannot be read.
std::set<std::filesystem::path> ListVisible(const std::filesystem::path& folder);
bool IsFolder(const std::filesystem::path& path);
// Whether it is a file of credits or a licence, which must stay with the world.
bool IsNotice(const std::filesystem::path& path);

}  // namespace umwelt
