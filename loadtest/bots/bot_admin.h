// The admin calls that bots need: accounts, the map, and teleporting.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/client/admin/admin_client.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

// The node or cluster under load.
struct LoadTarget {
  std::vector<Endpoint> servers;
  Endpoint admin;
  std::string admin_token;
};

struct BotAccount {
  std::string name;
  std::string place;
  // Empty for the world's default.
  std::string kind;
};

// Every call blocks, and is safe from any thread.
class BotAdmin {
 public:
  // Fails unless the admin port and every game port answer.
  static absl::StatusOr<BotAdmin> Open(const LoadTarget& target);

  const v1::SurveyResponse& survey() const { return survey_; }

  // Creates the account if it is new, puts its character in the Place, and returns a token.
  absl::StatusOr<std::string> Provision(const BotAccount& account) const;
  absl::StatusOr<std::vector<std::string>> ProvisionAll(
      const std::vector<BotAccount>& accounts) const;
  absl::Status Teleport(const std::string& name, const std::string& place) const;
  // The key of the player's Place. Empty if it is parked.
  absl::StatusOr<std::string> Locate(const std::string& name) const;
  // Reports how many Places there are, and in how many the server finds one of these players.
  void CountOccupiedPlaces(const std::vector<std::string>& names, v1::LoadReport& report) const;

 private:
  BotAdmin(AdminClient admin, v1::SurveyResponse survey)
      : admin_(std::move(admin)), survey_(std::move(survey)) {}

  AdminClient admin_;
  v1::SurveyResponse survey_;
};

}  // namespace umwelt::load
