// What can go wrong with a cluster, and what operators do to it.
#pragma once

#include <string_view>
#include <vector>

#include "loadtest/simulator/deployment.h"

namespace umwelt::sim {

std::vector<std::string_view> FaultNames();

// The seed picks some of the faults, and how often each strikes. They overlap. It returns once
// `span` has passed and all is mended, though operators' calls may still be under way.
void InjectFaults(Deployment& deployment, Span span);

}  // namespace umwelt::sim
