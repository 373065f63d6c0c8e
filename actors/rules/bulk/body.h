// The bulk of one thing together with what it holds, kept up to date as things move.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "umwelt/v1/bulk.pb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::bulk {

// Totals are whole numbers, so that no amount of moving makes them drift, and wide ones, so that a
// grain and a mountain can be added.
using Micrograms = __int128_t;
using Microlitres = __int128_t;
// Fluids are poured in these.
using Millilitres = int64_t;

inline constexpr double kMicrogramsPerKg = 1e9;
inline constexpr double kMicrolitresPerM3 = 1e9;
inline constexpr double kMillilitresPerM3 = 1e6;

// The nearest whole amount.
Millilitres AmountOf(double m3);

// A thing as its holder knows it.
struct Size {
  Micrograms mass = 0;
  Microlitres volume = 0;
  // Folded, if it folds, and with whatever sticks out of it.
  double length = 0;
  double frontal_area = 0;
  // The largest frontal area of it and of anything that it holds.
  double widest = 0;
  // 1 if it holds nothing.
  int height = 1;
  bool rigid = false;
  // Its kind's bulk, if it is a liquid or a gas.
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
  double longest() const { return Greatest(lengths_); }
  double widest() const { return Greatest(widths_); }
  int height() const { return static_cast<int>(Greatest(heights_)); }
  bool empty() const { return heights_.empty(); }
  bool has_rigid() const { return rigid_ > 0; }
  // Null if it has none.
  const v1::Bulk* fluid() const { return fluids_ > 0 ? fluid_ : nullptr; }

 private:
  // How many things have each value, so that the greatest is known after any is taken away.
  // Values are few, and it is sorted by them.
  using Tally = std::vector<std::pair<double, int>>;

  static double Greatest(const Tally& tally) { return tally.empty() ? 0 : tally.rbegin()->first; }
  void Count(const Size& size, int sign);

  Micrograms mass_ = 0;
  Microlitres volume_ = 0;
  Microlitres fluid_volume_ = 0;
  Tally lengths_, widths_, heights_;
  int rigid_ = 0;
  int fluids_ = 0;
  const v1::Bulk* fluid_ = nullptr;
};

// A node in the tree of what bears what. A change costs a step for each holder above it. A body
// must stay at its address while it holds another, and be moved out before it ends.
class Body {
 public:
  Body() = default;
  // Both must outlive it. Without a `state` its lid, if it has one, is open.
  explicit Body(const v1::Bulk& bulk, const v1::EntityState* state = nullptr);

  // It obeys no limit: see CheckFit.
  void MoveTo(Body* holder);
  // For a fluid, which begins with its kind's amount.
  void SetAmount(Millilitres amount);
  // Counts what is on its way here as if it had come, and ceases to.
  void Reserve(const Size& size);
  void Unreserve(const Size& size);

  const v1::Bulk& bulk() const { return *bulk_; }
  v1::Bulk::Role role() const { return bulk_->role(); }
  const Body* holder() const { return holder_; }
  const Size& size() const { return size_; }
  const Load& load() const { return load_; }
  Millilitres amount() const { return amount_; }
  bool shut() const;

  // Whether what it holds adds to the room that it takes up.
  bool Expands() const;
  // Its length, if its load had this volume and this longest thing.
  double LengthWith(Microlitres volume, double longest) const;

 private:
  Size Measure() const;
  // Measures this again, and then each holder above it.
  void Propagate();

  const v1::Bulk* bulk_ = &v1::Bulk::default_instance();
  const v1::EntityState* state_ = nullptr;
  Body* holder_ = nullptr;
  Millilitres amount_ = 0;
  Load load_;
  Size size_;
};

// The size of so much of a fluid.
Size SizeOfFluid(const v1::Bulk& fluid, Millilitres amount);

}  // namespace umwelt::bulk
