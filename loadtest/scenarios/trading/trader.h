// Walks, talks and trades at random, and keeps a record of what it was told is done.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "loadtest/bots/scene.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt::load {

// Characters and wares are identified by their kind, which must also be their noun, and Places by
// their key.
struct StockKey {
  std::string holder;
  std::string ware;
  auto operator<=>(const StockKey&) const = default;
};

// How many there are. Transfers add up in any order, so traders need not agree on one.
using Stock = std::map<StockKey, int>;

struct TraderConfig {
  // No other character has this kind.
  std::string name;
  // Places that each lead east to the next. The trader starts in the first, and with one it stays.
  std::vector<std::string> ring;
  // What it takes, drops and gives. With none, it only walks.
  std::vector<std::string> wares;
  // Whom it gives to.
  std::vector<std::string> partners;
  bool talks = false;
  // It does nothing else. See dealing.h.
  bool deals = false;
};

// What a character has been told is done.
struct TradeRecord {
  std::string name;
  std::string place;
  Stock transfers;
  uint64_t last_hard_id = 0;
  int steps = 0;
  // Results that no correct server gives.
  std::vector<std::string> problems;
};

class Trader {
 public:
  Trader(TraderConfig config, unsigned seed);

  // The next command. The scene may be out of date, so it may be refused.
  std::string Next(const Scene& scene);
  // Takes the result of the latest command.
  void Answered(const v1::Result& result);

  const TraderConfig& config() const { return config_; }
  const TradeRecord& record() const { return record_; }

 private:
  struct Choice {
    enum class Kind { kStep, kSay, kTransfer };
    Kind kind = Kind::kSay;
    std::string line;
    std::string ware;
    std::string from;
    std::string to;
  };

  std::vector<Choice> Trades(const Scene& scene) const;

  TraderConfig config_;
  std::mt19937 random_;
  Choice last_choice_;
  TradeRecord record_;
};

}  // namespace umwelt::load
