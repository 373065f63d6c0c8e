// The dealers of loadtest/simulator/economy. They use mail, auctions, a guild's bank and instances
// blindly, so that much is refused or sent back.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/random.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::load {

// Each name is also a kind.
inline constexpr std::array kDealers = {"broker", "banker", "factor"};

std::string ChooseDeal(std::string_view dealer, Random& random);

// What is wrong with the sum of their goods: carried, held by a service or in a message. That holds
// at every moment.
std::vector<std::string> CheckGoods(std::span<const v1::Row> rows);
// Which of their numbered messages have yet to come back.
std::vector<std::string> CheckTallies(std::span<const v1::Row> rows);

}  // namespace umwelt::load
