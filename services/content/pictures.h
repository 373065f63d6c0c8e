// A world's pictures, which clients may draw for things and terrains by their `appearance`.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "services/content/files/problems.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// They are stored with each revision, and every node keeps them in memory.
inline constexpr size_t kMaxPictureBytes = size_t{1} << 20;
inline constexpr size_t kMaxAllPicturesBytes = size_t{16} << 20;
inline constexpr size_t kMaxPictures = 4096;

// `files` are under the folder `pictures` of `folder`.
void ReadPictures(const std::filesystem::path& folder,
                  const std::vector<std::filesystem::path>& files, v1::World& world,
                  Problems& problems);

}  // namespace umwelt::content
