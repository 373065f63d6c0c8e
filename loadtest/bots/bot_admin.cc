#include "loadtest/bots/bot_admin.h"

#include <atomic>
#include <functional>
#include <future>
#include <set>

namespace umwelt::load {
namespace {

constexpr int kCallsAtOnce = 8;

// Calls `call` for each index, and stops at a failure.
absl::StatusOr<std::vector<std::string>> CallInParallel(
    size_t count, const std::function<absl::StatusOr<std::string>(size_t)>& call) {
  std::vector<std::string> answers(count);
  std::atomic<size_t> next = 0;
  std::vector<std::future<absl::Status>> workers(kCallsAtOnce);
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t i = next++; i < count; i = next++) {
        absl::StatusOr<std::string> answer = call(i);
        if (!answer.ok()) {
          next = count;
          return answer.status();
        }
        answers[i] = *std::move(answer);
      }
      return absl::OkStatus();
    });
  }
  absl::Status status;
  for (auto& worker : workers) status.Update(worker.get());
  if (!status.ok()) return status;
  return answers;
}

}  // namespace

absl::StatusOr<BotAdmin> BotAdmin::Open(const LoadTarget& target) {
  absl::StatusOr<AdminClient> admin = AdminClient::Open(target.admin, target.admin_token);
  if (!admin.ok()) return admin.status();
  auto survey = admin->Call<v1::SurveyResponse>("Survey", v1::SurveyRequest());
  if (!survey.ok()) return survey.status();
  for (const Endpoint& server : target.servers) {
    if (absl::Status status = Connect(server).status(); !status.ok()) return status;
  }
  return BotAdmin(*std::move(admin), *std::move(survey));
}

absl::StatusOr<std::string> BotAdmin::Provision(const BotAccount& account) const {
  v1::IssueTokenRequest request;
  request.set_name(account.name);
  request.set_place(account.place);
  request.set_kind(account.kind);
  const auto issued = admin_.Call<v1::IssueTokenResponse>("IssueToken", request);
  if (!issued.ok()) return issued.status();
  if (!issued->created()) {
    if (absl::Status status = Teleport(account.name, account.place); !status.ok()) return status;
  }
  return issued->token();
}

absl::StatusOr<std::vector<std::string>> BotAdmin::ProvisionAll(
    const std::vector<BotAccount>& accounts) const {
  return CallInParallel(accounts.size(), [&](size_t i) { return Provision(accounts[i]); });
}

absl::Status BotAdmin::Teleport(const std::string& name, const std::string& place) const {
  v1::TeleportRequest request;
  request.set_subject(name);
  request.set_place(place);
  return admin_.Call<v1::TeleportResponse>("Teleport", request).status();
}

absl::StatusOr<std::string> BotAdmin::Locate(const std::string& name) const {
  v1::InspectRequest request;
  request.set_subject(name);
  // Without this filter, the answer would explain every stimulus nearby.
  request.set_about("taste");
  const auto found = admin_.Call<v1::InspectResponse>("Inspect", request);
  if (!found.ok()) return found.status();
  return found->entities().empty() || found->entities(0).parked() ? "" : found->place();
}

void BotAdmin::CountOccupiedPlaces(const std::vector<std::string>& names,
                                   v1::LoadReport& report) const {
  report.set_places(survey_.places_size());
  const auto places = CallInParallel(names.size(), [&](size_t i) { return Locate(names[i]); });
  if (!places.ok()) {
    report.set_errors(report.errors() + 1);
    report.add_problems("cannot tell where the bots are: " +
                        std::string(places.status().message()));
    return;
  }
  std::set<std::string> occupied(places->begin(), places->end());
  occupied.erase("");
  report.set_places_occupied(occupied.size());
}

}  // namespace umwelt::load
