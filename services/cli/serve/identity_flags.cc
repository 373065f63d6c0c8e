#include "services/cli/serve/identity_flags.h"

#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_split.h>

#include "actors/rules/language/text.h"

namespace umwelt::cli {
namespace {

IssuerOptions ParseIssuer(const std::string& text) {
  const auto refuse = [&text] {
    return CLI::ValidationError(
        "--issuer",
        "write iss=ISSUER,aud=AUDIENCE[,aud=..][,jwks=FILE_OR_URL], not " + Sanitize(text));
  };
  IssuerOptions issuer;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    const std::pair<std::string, std::string> field = absl::StrSplit(part, absl::MaxSplits('=', 1));
    const auto& [key, value] = field;
    if (value.empty()) throw refuse();
    if (key == "aud") {
      issuer.audiences.push_back(value);
    } else if (key == "iss" && issuer.issuer.empty()) {
      issuer.issuer = value;
    } else if (key == "jwks" && issuer.keys.empty()) {
      issuer.keys = value;
    } else {
      throw refuse();
    }
  }
  if (issuer.issuer.empty() || issuer.audiences.empty()) throw refuse();
  return issuer;
}

}  // namespace

void AddIdentityFlags(CLI::App& command, GatewayOptions& gateway) {
  command.add_flag("--no-registration", gateway.registration_closed,
                   "Let only operators and trusted issuers make accounts");
  const auto trust = [&gateway](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) gateway.identity.issuers.push_back(ParseIssuer(text));
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--issuer", trust,
          "Sign players in by this issuer's JWTs. With no jwks, its keys are found by OpenID "
          "Connect discovery. Repeat the flag, or put ; between issuers")
      ->type_name("iss=..,aud=..[,jwks=..]")
      ->delimiter(';')
      ->allow_extra_args(false);
  command.add_option("--max-characters", gateway.identity.max_characters, "For each account")
      ->check(CLI::Range(1, 100));
}

}  // namespace umwelt::cli
