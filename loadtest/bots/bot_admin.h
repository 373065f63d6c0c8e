// What bots need of an operator: accounts, the map, and a hand into their Places.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/client/admin/admin_client.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

// What bots are sent against.
struct Target {
  std::vector<Endpoint> servers;
  Endpoint admin;
  std::string admin_token;
};

struct Booking {
  std::string name;
  std::string place;
  // Empty for the world's default.
  std::string kind;
};

// Every call blocks, and is safe from any thread.
class BotAdmin {
 public:
  // Fails unless all of the target answers.
  static absl::StatusOr<BotAdmin> Open(const Target& target);

  const v1::SurveyResponse& survey() const { return survey_; }

  // Makes the account if it is new, puts its character in the Place, and gives a token.
  absl::StatusOr<std::string> Admit(const Booking& booking) const;
  absl::StatusOr<std::vector<std::string>> AdmitAll(const std::vector<Booking>& bookings) const;
  absl::Status Teleport(const std::string& name, const std::string& place) const;
  // The key of the player's Place. Empty if it is parked.
  absl::StatusOr<std::string> Locate(const std::string& name) const;
  // Reports how many Places there are, and how many of them, by the server's own account, have one
  // of these players.
  void TakeCensus(const std::vector<std::string>& names, v1::LoadReport& report) const;

 private:
  BotAdmin(AdminClient admin, v1::SurveyResponse survey)
      : admin_(std::move(admin)), survey_(std::move(survey)) {}

  AdminClient admin_;
  v1::SurveyResponse survey_;
};

}  // namespace umwelt::load
