#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/source/parser.h"

namespace umwelt::circle {
namespace {

// Before version 3.0, a list had this many entries, and no -1 to end it.
constexpr size_t kOldShopListSize = 5;
constexpr int kShopMessages = 7;
constexpr double kMaxShopFactor = 1000;

// The lines of one shop, after its number.
class ShopReader {
 public:
  ShopReader(std::span<const std::string> lines, bool old) : lines_(lines), old_(old) {}

  std::optional<Shop> Read() {
    Shop shop;
    shop.products = TakeList();
    shop.charges = TakeFactor();
    shop.pays = TakeFactor();
    shop.types = TakeList();
    for (int ended = 0; ended < kShopMessages && valid_;) ended += Take().ends_with('~') ? 1 : 0;
    // Its temper, and its flags.
    Take();
    Take();
    shop.keeper = TakeNumber();
    return valid_ ? std::optional(std::move(shop)) : std::nullopt;
  }

 private:
  std::string_view Take() {
    valid_ &= next_ < lines_.size();
    return valid_ ? std::string_view(lines_[next_++]) : std::string_view();
  }

  // A type may be given by its name, and keywords may follow.
  int TakeNumber() {
    const std::string line(Take());
    const std::string word = Lowercase(FirstWord(line));
    if (word == "liq") return kTypeDrink;
    const auto* named = std::ranges::find(kTypeNames, word, &Lowercase);
    if (named != kTypeNames.end()) return static_cast<int>(named - kTypeNames.begin());
    int number = 0;
    valid_ &= absl::SimpleAtoi(line.substr(0, line.find_first_not_of("-0123456789")), &number);
    return number;
  }

  double TakeFactor() {
    double factor = 0;
    valid_ &= absl::SimpleAtod(std::string(FirstWord(Take())), &factor) && factor >= 0 &&
              factor <= kMaxShopFactor;
    return factor;
  }

  std::vector<int> TakeList() {
    std::vector<int> list;
    for (size_t taken = 0; valid_ && (!old_ || taken < kOldShopListSize); ++taken) {
      const int number = TakeNumber();
      if (number < 0 && !old_) break;
      if (number >= 0) list.push_back(number);
    }
    return list;
  }

  std::span<const std::string> lines_;
  bool old_;
  size_t next_ = 0;
  bool valid_ = true;
};

void AddShop(std::optional<Shop> shop, SourceLocation source, Records& records,
             Warnings& warnings) {
  if (!shop) return warnings.Count(source, "shops that cannot be read are left out");
  if (!records.mobs.contains(shop->keeper) || records.shops.contains(shop->keeper))
    return warnings.Count(source, "shops with no keeper of their own are left out");
  const auto is_missing = [&](int product) { return !records.objects.contains(product); };
  if (std::erase_if(shop->products, is_missing) > 0)
    warnings.Count(source, "shops' products that do not exist are left out");
  warnings.Count(source, "shops' rooms, hours, messages and tempers are not carried over");
  const int keeper = shop->keeper;
  records.shops[keeper] = *std::move(shop);
}

}  // namespace

void ParseShops(Scanner& in, Records& records, Warnings& warnings) {
  const bool old = in.Peek().find("v3.0") == std::string_view::npos;
  while (!in.Peek().empty()) {
    if (!in.TakeLine().starts_with('#')) continue;
    const SourceLocation source = in.source();
    std::vector<std::string> lines;
    while (!in.Peek().empty() && !in.Peek().starts_with('#')) lines.emplace_back(in.TakeLine());
    AddShop(ShopReader(lines, old).Read(), source, records, warnings);
  }
}

}  // namespace umwelt::circle
