// Walks, talks and trades at random, and keeps a record of what it was told is done.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "loadtest/bots/bot.h"

namespace umwelt::bots {

// Characters and wares go by their kind, which must also be their noun, and Places by their key.
struct Holding {
  std::string holder;
  std::string ware;
  auto operator<=>(const Holding&) const = default;
};

// How many there are. Transfers add up in any order, so traders need not agree on one.
using Stock = std::map<Holding, int>;

struct Role {
  // No other character has this kind.
  std::string name;
  // It starts in the first, and each leads east to the next. With only one, it stays there.
  std::vector<std::string> ring;
  // What it takes, drops and gives. With none, it only walks.
  std::vector<std::string> wares;
  // Whom it gives to.
  std::vector<std::string> partners;
  bool talks = false;
};

// What a character has been told is done.
struct Record {
  std::string name;
  std::string place;
  Stock transfers;
  uint64_t last_hard_id = 0;
  int steps = 0;
  int gifts = 0;
  // Results that no sound server gives.
  std::vector<std::string> complaints;
};

class Trader : public Habit {
 public:
  Trader(Role role, unsigned seed);

  // The scene may be behind, so the command may be refused.
  std::string Next(const Things& scene) override;
  void Answered(const v1::Result& result) override;

  const Role& role() const { return role_; }
  const Record& record() const { return record_; }

 private:
  struct Move {
    enum class Kind { kStep, kRemark, kHandling, kGift };
    Kind kind = Kind::kRemark;
    std::string line;
    std::string ware;
    std::string from;
    std::string to;
  };

  std::vector<Move> Trades(const Things& scene) const;

  const Role role_;
  std::mt19937 random_;
  Move asked_;
  Record record_;
};

}  // namespace umwelt::bots
