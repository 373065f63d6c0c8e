// Sight as the docs describe it, worked out the slow way. It uses no code of the rules.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numbers>
#include <string>
#include <vector>

namespace umwelt::naive {

struct Site {
  double x = 0, y = 0;
};

struct Figure {
  Site at;
  double facing = 0;
  bool shut = false;
  // For a lamp. None is brighter than 1, so nothing dazzles.
  double glow = 0, glow_range = 0;
  // The observer, or what it carries.
  bool own = false;
};

// The truth at one time.
struct Tableau {
  // By noun.
  std::map<std::string, Figure> figures;
  Figure observer;
  // The observer faces otherwise in the next or the last tableau, so it may have faced any way.
  bool turning = false;
};

// Nothing moves this far between two tableaus. Wherever that could matter, the model gives the
// benefit of the doubt to one side.
inline constexpr double kDoubtMetres = 0.21;
enum class Doubt { kAtMost, kAtLeast };

struct Eyesight {
  // A square of cells of 1 m.
  std::vector<std::string> rows;
  double ambient = 0;
  double power = 1;
  // Zero for none.
  double arc = 0, range = 0;

  // Of a thing that gives off at least `glow`.
  double Reception(const Tableau& now, Site site, double glow, Doubt doubt) const {
    const double metres = Metres(now.observer.at, site, doubt);
    if ((range > 0 && metres > range) || !IsInArc(now, site, doubt)) return 0;
    const double clear = Clearness(now, now.observer.at, site, doubt);
    if (clear == 0) return 0;
    return std::max(glow, LightOn(now, site, doubt)) * Fade(10, metres) * clear * power;
  }

  Site CentreOf(size_t column, size_t row) const {
    return {static_cast<double>(column) + 0.5 - half(), half() - static_cast<double>(row) - 0.5};
  }

 private:
  static double Fade(double near, double metres) {
    return metres <= near ? 1 : (near / metres) * (near / metres);
  }

  static double Metres(Site a, Site b, Doubt doubt) {
    return std::hypot(a.x - b.x, a.y - b.y) + ((doubt == Doubt::kAtMost ? -2 : 2) * kDoubtMetres);
  }

  double half() const { return static_cast<double>(rows.size()) / 2; }

  size_t IndexOf(double x, double y) const {
    const double last = (2 * half()) - 1;
    return (static_cast<size_t>(std::clamp(half() - y, 0.0, last)) * rows.size()) +
           static_cast<size_t>(std::clamp(half() + x, 0.0, last));
  }

  bool IsInArc(const Tableau& now, Site site, Doubt doubt) const {
    constexpr double kDegrees = 180 / std::numbers::pi;
    const bool generous = doubt == Doubt::kAtMost;
    if (arc == 0) return true;
    const double east = site.x - now.observer.at.x;
    const double north = site.y - now.observer.at.y;
    const double metres = std::hypot(east, north);
    if (now.turning || metres < 0.25 + (2 * kDoubtMetres)) return generous;
    const double off =
        std::remainder((std::atan2(east, north) * kDegrees) - now.observer.facing, 360);
    const double margin = std::asin(2 * kDoubtMetres / metres) * kDegrees;
    return std::abs(off) <= (arc / 2) + (generous ? margin : -margin);
  }

  double LightOn(const Tableau& now, Site site, Doubt doubt) const {
    double light = ambient;
    for (const auto& [noun, lamp] : now.figures) {
      const double metres = Metres(lamp.at, site, doubt);
      if (lamp.glow <= light || metres > lamp.glow_range) continue;
      light = std::max(light, lamp.glow * Fade(std::min(5.0, lamp.glow_range / 2), metres) *
                                  Clearness(now, lamp.at, site, doubt));
    }
    return light;
  }

  // The share of light that gets along a line. A wall or a door does not hide itself.
  double Clearness(const Tableau& now, Site from, Site to, Doubt doubt) const {
    const bool generous = doubt == Doubt::kAtMost;
    std::string cells;
    for (const std::string& row : rows) cells += row;
    for (const auto& [noun, figure] : now.figures) {
      if (figure.shut) cells[IndexOf(figure.at.x, figure.at.y)] = '#';
    }
    for (const Site end : {to, generous ? from : to}) {
      if (char& cell = cells[IndexOf(end.x, end.y)]; cell == '#') cell = '.';
    }

    const double metres = std::hypot(to.x - from.x, to.y - from.y);
    const int steps = 1 + static_cast<int>(metres / 0.15);
    double share = 1;
    for (int step = 0; step < steps && share > 0; ++step) {
      const double x = from.x + ((to.x - from.x) * (step + 0.5) / steps);
      const double y = from.y + ((to.y - from.y) * (step + 0.5) / steps);
      double passes = generous ? 0 : 1;
      for (int corner = 0; corner < 4 && (!generous || passes != 1); ++corner) {
        const char cell = cells[IndexOf(x + (corner < 2 ? kDoubtMetres : -kDoubtMetres),
                                        y + (corner % 2 == 0 ? kDoubtMetres : -kDoubtMetres))];
        const double each = cell == '#' ? 0 : cell == '*' ? 0.2 : 1;
        passes = generous ? std::max(passes, each) : std::min(passes, each);
      }
      if (passes < 1) share *= std::pow(passes, metres / steps);
    }
    return share;
  }
};

}  // namespace umwelt::naive
