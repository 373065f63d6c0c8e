// The JSON Schema of a world file, for editors. It knows shapes, and `umwelt check` meanings.
#pragma once

#include <string>

#include "services/content/starter/shapes.h"

namespace umwelt::content::schema {

// In draft 7, which editors know best. A test holds it against the loader, map by map.
std::string WorldFileSchema();

// Its parts.
Keys KindDefinitions();
Keys MindDefinitions();
Keys MindKeysOfKind();

}  // namespace umwelt::content::schema
