#include "actors/rules/stimuli/source_tree.h"

namespace umwelt {

uint64_t SpatialKey(const v1::Place& place, Vec spot, uint64_t visit) {
  // That leaves 36 bits, so the visits of two things that are here at once do not meet.
  constexpr int kMaxHalvings = 14;
  uint64_t key = 0;
  int bits = 0;
  double side = std::max(place.extent().x(), place.extent().y());
  for (Vec centre; side > 1 && bits < 2 * kMaxHalvings; side /= 2, bits += 2) {
    const bool east = spot.x >= centre.x;
    const bool north = spot.y >= centre.y;
    key |= uint64_t{(east ? 2U : 0U) | (north ? 1U : 0U)} << (62 - bits);
    centre = centre + (Vec{east ? 1.0 : -1.0, north ? 1.0 : -1.0} * (side / 4));
  }
  // An odd factor scatters consecutive visits, and maps no two to the same low bits.
  return key | ((visit * 0x9e3779b97f4a7c15) & (~uint64_t{0} >> bits));
}

}  // namespace umwelt
