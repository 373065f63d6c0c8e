// A source folder that begins as the farm, and a place to import it to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "services/content/circle/importer.h"
#include "tests/services/content/circle/sources.h"
#include "tests/services/content/worlds.h"

namespace umwelt {

class Importer : public testing::Test {
 protected:
  Importer() { Put(kFarm); }

  void Put(const CircleSource& source) const {
    Put("wld", source.rooms);
    Put("mob", source.mobs);
    Put("obj", source.objects);
    Put("zon", source.zone);
  }

  void Put(const std::string& subfolder, std::string_view text) const {
    source_.Put(subfolder + "/index", "1." + subfolder + "\n$\n");
    source_.Put(subfolder + "/1." + subfolder, text);
  }

  ImportOutcome Import(std::optional<int> start = std::nullopt) const {
    return ImportCircle({source_.path(), parent_ / "new/world", start, encoding_});
  }

  // Imports, and loads the result.
  v1::World Convert(std::optional<int> start = std::nullopt) {
    const ImportOutcome outcome = Import(start);
    EXPECT_THAT(Described(outcome.errors), testing::IsEmpty());
    report_ = outcome.report;
    return ValidWorld(LoadWorld(parent_ / "new/world"));
  }

  TempDir source_;
  TempDir parent_;
  std::string encoding_ = "UTF-8";
  v1::ImportReport report_;
};

}  // namespace umwelt
