#include "services/client/position.h"

#include <algorithm>

namespace umwelt {

ScenePosition ScenePosition::Along(const v1::Motion& motion, double time_ms) {
  if (motion.end_ms() <= motion.start_ms()) return Of(motion.to());
  const double share = std::max(0.0, time_ms - static_cast<double>(motion.start_ms())) /
                       static_cast<double>(motion.end_ms() - motion.start_ms());
  return Of(motion.from()) + ((Of(motion.to()) - Of(motion.from())) * share);
}

}  // namespace umwelt
