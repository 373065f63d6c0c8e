#include "loadtest/swarm/bot_admin.h"

#include <atomic>
#include <functional>
#include <future>
#include <set>

#include "loadtest/swarm/swarm.h"

namespace umwelt::load {
namespace {

constexpr int kCallsAtOnce = 8;

// Calls `ask` for each index, and stops at a failure.
absl::StatusOr<std::vector<std::string>> AskEach(
    size_t count, const std::function<absl::StatusOr<std::string>(size_t)>& ask) {
  std::vector<std::string> answers(count);
  std::atomic<size_t> next = 0;
  std::vector<std::future<absl::Status>> workers(kCallsAtOnce);
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t i = next++; i < count; i = next++) {
        absl::StatusOr<std::string> answer = ask(i);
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

absl::StatusOr<BotAdmin> BotAdmin::Open(const Target& target) {
  absl::StatusOr<AdminClient> admin = AdminClient::Open(target.admin, target.admin_token);
  if (!admin.ok()) return admin.status();
  auto survey = admin->Call<v1::SurveyResponse>("Survey", v1::SurveyRequest());
  if (!survey.ok()) return survey.status();
  if (absl::Status status = CheckServers(target.servers); !status.ok()) return status;
  return BotAdmin(*std::move(admin), *std::move(survey));
}

absl::StatusOr<std::string> BotAdmin::Admit(const Booking& booking) const {
  v1::IssueTokenRequest request;
  request.set_name(booking.name);
  request.set_place(booking.place);
  request.set_kind(booking.kind);
  const auto issued = admin_.Call<v1::IssueTokenResponse>("IssueToken", request);
  if (!issued.ok()) return issued.status();
  if (!issued->created()) {
    if (absl::Status status = Teleport(booking.name, booking.place); !status.ok()) return status;
  }
  return issued->token();
}

absl::StatusOr<std::vector<std::string>> BotAdmin::AdmitAll(
    const std::vector<Booking>& bookings) const {
  return AskEach(bookings.size(), [&](size_t i) { return Admit(bookings[i]); });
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
  // Or the answer would explain every stimulus around.
  request.set_about("taste");
  const auto found = admin_.Call<v1::InspectResponse>("Inspect", request);
  if (!found.ok()) return found.status();
  return found->entities().empty() || found->entities(0).parked() ? "" : found->place();
}

void BotAdmin::TakeCensus(const std::vector<std::string>& names, v1::LoadReport& report) const {
  report.set_places(survey_.places_size());
  const auto places = AskEach(names.size(), [&](size_t i) { return Locate(names[i]); });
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
