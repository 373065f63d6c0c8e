// What a world needs for its services and its instances.
#pragma once

#include <map>
#include <string>

#include "services/content/definitions/definitions.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// A region's `instanced`.
v1::Instancing ReadInstancing(const YamlValue& value, const Definitions& definitions);

// Once all else is read: adds the hosts' regions and the services' kinds, and reports whatever
// would lead into a template from outside it. `instanced` has each template's key of that name.
void AddHosted(const Definitions& definitions, const std::map<std::string, YamlValue>& instanced,
               v1::World& world);

}  // namespace umwelt::content
