// What libFuzzer calls. It ignores flags with two dashes, so these are ours:
//   --target=NAME         which to run
//   --write-seeds=FOLDER  where to write its seeds, before libFuzzer reads its corpus
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>

#include "actors/rules/core/ids.h"
#include "tests/fuzz/mutator.h"

namespace umwelt::fuzz {
namespace {

Target chosen;

std::string_view FlagValue(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

void Choose(std::string_view name) {
  std::string names;
  for (const Target& target : Targets()) {
    if (target.name == name) chosen = target;
    names += fmt::format(" {}", target.name);
  }
  if (!chosen.name.empty()) return;
  fmt::print(stderr, "there is no target \"{}\"; choose from:{}\n", name, names);
  std::exit(2);
}

void WriteSeeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const std::string& seed : chosen.seeds()) {
    std::ofstream(folder / fmt::format("seed-{:016x}", StableHash(seed)), std::ios::binary) << seed;
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, *argc);
  Choose(FlagValue(arguments, "--target="));
  if (const std::string_view folder = FlagValue(arguments, "--write-seeds="); !folder.empty())
    WriteSeeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  static const Mutator kMutator(chosen);
  Random random(seed);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string changed = kMutator.Mutate(input, random);
  if (random.Chance(0.15) || changed == input || changed.size() > max_size)
    return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(changed, data);
  return changed.size();
}

}  // namespace umwelt::fuzz
