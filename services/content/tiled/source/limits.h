// How large a map may be, and how its readers give up. docs/importing.md lists these limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "services/content/files/problems.h"

namespace umwelt::tiled {

using content::SourceLocation;

inline constexpr size_t kMaxMapBytes = size_t{32} << 20;
inline constexpr int kMaxGroupDepth = 32;
inline constexpr int kMaxMapObjects = 100'000;
inline constexpr size_t kMaxMapTerrains = 64;
inline constexpr int kMaxCoordinate = 100'000'000;

// Ends the reading of one map, at its first mistake: Tiled writes none, so a second is rare.
class MapError : public std::runtime_error {
 public:
  MapError(SourceLocation source, const std::string& message, const std::string& remedy)
      : MapError(content::MakeProblem(source, message, remedy)) {}
  explicit MapError(v1::Problem problem)
      : std::runtime_error(problem.message()), problem_(std::move(problem)) {}

  const v1::Problem& problem() const { return problem_; }
  void AddTo(content::Problems& problems) const {
    problems.Add({problem_.file(), static_cast<int>(problem_.line())}, problem_.message(),
                 problem_.remedy());
  }

 private:
  v1::Problem problem_;
};

// Bounds one pass over a map. Compression, templates and shapes on tiles all let a small file ask
// for any amount of work. A step is about a byte that is kept, or a cell that is painted.
class StepBudget {
 public:
  static constexpr int64_t kSteps = int64_t{256} << 20;

  // Call it before the work.
  void Spend(int64_t steps, SourceLocation source) {
    left_ -= steps;
    if (left_ >= 0) return;
    throw MapError(source, "the map has too many tiles and shapes",
                   "Merge or remove some of its layers, or split it into several maps.");
  }

 private:
  int64_t left_ = kSteps;
};

}  // namespace umwelt::tiled
