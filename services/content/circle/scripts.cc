#include "services/content/circle/scripts.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/keys.h"
#include "services/content/files/embedded.h"

namespace umwelt::circle {
namespace {

std::string LuaString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : Sanitize(text)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string LuaShop(const Shop& shop, const Records& records) {
  std::string buys;
  for (const int type : shop.types) buys += fmt::format("[{}] = true, ", LuaString(SortOf(type)));
  std::string sells;
  for (const int number : shop.products) {
    const Object& product = records.objects.at(number);
    if (!product.wear[kWearTake]) continue;
    sells += fmt::format("      {{ kind = {}, name = {}, words = {}, price = {:.0f} }},\n",
                         LuaString(KeyOf(product, records)), LuaString(product.short_name),
                         LuaString(Lowercase(product.keywords)),
                         std::max(1.0, product.cost * shop.charges));
  }
  return fmt::format(
      "  [{}] = {{\n    pays = {},\n    buys = {{ {}}},\n    sells = {{\n{}    }},\n  }},\n",
      LuaString(KeyOf(records.mobs.at(shop.keeper))), std::min(shop.pays, shop.charges), buys,
      sells);
}

}  // namespace

std::map<std::filesystem::path, std::string> ScriptsFor(const Records& records) {
  std::map<std::filesystem::path, std::string> files;
  files["scripts/fighting.lua"] = content::EmbeddedFiles().at("circle/fighting.lua");
  if (records.shops.empty()) return files;
  files["scripts/shops.lua"] = content::EmbeddedFiles().at("circle/shops.lua");
  std::string& stock = files["scripts/stock.lua"];
  stock =
      "-- Each shop, by its keeper's kind. It `pays` that share of a thing's cost.\nSHOPS = {\n";
  for (const auto& [keeper, shop] : records.shops) stock += LuaShop(shop, records);
  stock += "}\n";
  return files;
}

std::string SortOf(int type) {
  return type >= 0 && type < std::ssize(kTypeNames) ? Lowercase(kTypeNames[type]) : "other";
}

}  // namespace umwelt::circle
