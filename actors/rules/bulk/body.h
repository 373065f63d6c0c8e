// The bulk of one thing together with what it holds, kept up to date as things move.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "umwelt/v1/bulk.pb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::bulk {

// Totals are integers, so that they never drift as things move, and 128 bits wide, so that a grain
// and a mountain can be added.
using Micrograms = __int128_t;
using Microlitres = __int128_t;
// The unit in which fluids are poured.
using Millilitres = int64_t;

inline constexpr double kMicrogramsPerKg = 1e9;
inline constexpr double kMicrolitresPerM3 = 1e9;
inline constexpr double kMillilitresPerM3 = 1e6;

// Rounds to the nearest millilitre.
Millilitres AmountOf(double m3);

// What a thing adds to its holder's load.
struct Size {
  Micrograms mass = 0;
  Microlitres volume = 0;
  // Folded, if it folds, and with whatever sticks out of it.
  double length = 0;
  double frontal_area = 0;
  // The largest frontal area of the thing and of anything that it holds.
  double widest = 0;
  // Levels of nesting: 1 if the thing holds nothing.
  int height = 1;
  bool rigid = false;
  // It is a stack of more than one.
  bool several = false;
  // The kind's bulk, for a liquid or a gas. Otherwise null.
  const v1::Bulk* fluid = nullptr;

  double kg() const { return static_cast<double>(mass) / kMicrogramsPerKg; }
  double m3() const { return static_cast<double>(volume) / kMicrolitresPerM3; }
};

// The totals of what one holder holds directly.
class Load {
 public:
  void Add(const Size& size) { Count(size, 1); }
  void Remove(const Size& size) { Count(size, -1); }

  Micrograms mass() const { return mass_; }
  Microlitres volume() const { return volume_; }
  Microlitres solid_volume() const { return volume_ - fluid_volume_; }
  double longest() const { return Max(lengths_); }
  double widest() const { return Max(widths_); }
  int height() const { return static_cast<int>(Max(heights_)); }
  bool empty() const { return heights_.empty(); }
  bool has_rigid() const { return rigid_ > 0; }
  // Null if the load has no fluid.
  const v1::Bulk* fluid() const { return fluids_ > 0 ? fluid_ : nullptr; }

 private:
  // How many things have each value, so that the maximum is known after any is removed. Values are
  // few, so this is a sorted vector.
  using Histogram = std::vector<std::pair<double, int>>;

  static double Max(const Histogram& histogram) {
    return histogram.empty() ? 0 : histogram.rbegin()->first;
  }
  void Count(const Size& size, int sign);

  Micrograms mass_ = 0;
  Microlitres volume_ = 0;
  Microlitres fluid_volume_ = 0;
  Histogram lengths_, widths_, heights_;
  int rigid_ = 0;
  int fluids_ = 0;
  const v1::Bulk* fluid_ = nullptr;
};

// A node in the tree of what holds what. A change costs a step for each holder above it. A body
// must keep its address while it holds another, and leave its holder before it is destroyed.
class Body {
 public:
  Body() = default;
  // Both arguments must outlive the body. Without a `state`, any lid is open.
  explicit Body(const v1::Bulk& bulk, const v1::EntityState* state = nullptr);

  // Checks no limit: see CheckFit.
  void MoveTo(Body* holder);
  // For a fluid, which begins with its kind's amount.
  void SetAmount(Millilitres amount);
  // For a stack. Its mass and volume are those of so many, and its length and width those of one.
  void SetCount(uint64_t count);
  // Reserve counts a thing that is on its way here as part of the load, and Unreserve undoes that.
  void Reserve(const Size& size);
  void Unreserve(const Size& size);

  const v1::Bulk& bulk() const { return *bulk_; }
  v1::Bulk::Role role() const { return bulk_->role(); }
  const Body* holder() const { return holder_; }
  const Size& size() const { return size_; }
  const Load& load() const { return load_; }
  Millilitres amount() const { return amount_; }
  bool shut() const;

  // Whether the load adds to this body's own volume.
  bool Expands() const;
  // This body's length, if its load had this volume and this longest thing.
  double LengthWith(Microlitres volume, double longest) const;

 private:
  Size Measure() const;
  // Recomputes the size of this body, and then of each holder above it.
  void Propagate();

  const v1::Bulk* bulk_ = &v1::Bulk::default_instance();
  const v1::EntityState* state_ = nullptr;
  Body* holder_ = nullptr;
  Millilitres amount_ = 0;
  uint64_t count_ = 1;
  Load load_;
  Size size_;
};

Size SizeOfFluid(const v1::Bulk& fluid, Millilitres amount);

}  // namespace umwelt::bulk
