#include "tests/e2e/server.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <httplib.h>

#include "services/client/channel.h"

namespace umwelt {
namespace {

void Require(const grpc::Status& status) {
  if (!status.ok()) throw std::runtime_error("an admin call failed: " + status.error_message());
}

}  // namespace

std::filesystem::path PutHarbour(const TempDir& dir) {
  dir.Put("harbour/isle.yaml", kHarbourIsle);
  return dir.Put("harbour/world.yaml", kHarbourMainland).parent_path();
}

std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Or gRPC would take in megabytes on behalf of a client that has stopped reading.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  auto channel = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  // If it cannot connect, the first call says so.
  AwaitConnection(*channel);
  return channel;
}

std::unique_ptr<grpc::ClientContext> CallWithTimeout() {
  auto call = std::make_unique<grpc::ClientContext>();
  call->set_deadline(std::chrono::system_clock::now() + kTimeout);
  return call;
}

Server::Server(const std::filesystem::path& world)
    : world_(world.empty() ? PutHarbour(dir_) : world) {}

Invocation Server::Serve(const Words& flags) const {
  Words arguments = {"serve", world_, "--json"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return {.arguments = arguments,
          .variables = {"XDG_STATE_HOME=" + dir_.path().string(),
                        "UMWELT_STORE=" + store().string(), "UMWELT_LISTEN=127.0.0.1:0",
                        "UMWELT_ADMIN_LISTEN=127.0.0.1:0", "UMWELT_PEER_LISTEN=127.0.0.1:0",
                        "UMWELT_HTTP_LISTEN=127.0.0.1:0", "UMWELT_WEB_LISTEN=127.0.0.1:0"}};
}

void Server::Start(const Invocation& invocation) {
  constexpr std::string_view kToken = "UMWELT_ADMIN_TOKEN=";
  admin_token_.clear();
  for (const std::string& variable : invocation.variables) {
    if (variable.starts_with(kToken)) admin_token_ = variable.substr(kToken.size());
  }
  ports_ = FromJson<v1::ServeReport>(process_.emplace(invocation).FirstLine());
  admin_ = v1::Admin::NewStub(ChannelTo(ports_.admin_listen()));
}

ProcessResult Server::Stop(int signal) {
  process_->Signal(signal);
  return process_->Wait();
}

ProcessResult Server::Admin(Words arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), {"admin", "--server", ports_.admin_listen()});
  const std::string variable = admin_token_.empty() ? "XDG_STATE_HOME=" + dir_.path().string()
                                                    : "UMWELT_ADMIN_TOKEN=" + admin_token_;
  return Umwelt(arguments, {variable}, input);
}

ProcessResult Server::Play(const std::string& name, const std::string& lines, Words flags) const {
  flags.insert(flags.begin(), {"play", "--server", ports_.listen(), "--name", name});
  return Umwelt(flags, {"UMWELT_PASSWORD=open sesame"}, lines);
}

v1::AuditReport Server::Audit() const {
  return FromJson<v1::AuditReport>(Umwelt({"audit", "--store", store(), "--json"}).out);
}

std::string Server::Token(const std::string& name, const std::string& kind) const {
  v1::IssueTokenRequest request;
  request.set_name(name);
  request.set_kind(kind);
  v1::IssueTokenResponse response;
  Require(admin_->IssueToken(AdminCall().get(), request, &response));
  return response.token();
}

v1::InspectResponse Server::Inspect(const std::string& subject) const {
  v1::InspectRequest request;
  request.set_subject(subject);
  v1::InspectResponse response;
  Require(admin_->Inspect(AdminCall().get(), request, &response));
  return response;
}

Words Server::Contents(const std::string& subject) const {
  const v1::InspectResponse inspected = Inspect(subject);
  Words kinds;
  for (const v1::EntityReport& entity : inspected.entities()) {
    if (!entity.player()) kinds.push_back(entity.kind());
  }
  return kinds;
}

Page Server::Get(const std::string& path) const {
  httplib::Client client("http://" + ports_.http_listen());
  client.set_read_timeout(kTimeout);
  const httplib::Result result = client.Get(path);
  if (!result) throw std::runtime_error("there is no answer for " + path);
  return {result->status, result->body};
}

double Server::Metric(const std::string& series) const {
  const std::string page = Get("/metrics").body;
  const std::string start = fmt::format("\n{} ", series);
  const size_t found = page.find(start);
  return found == std::string::npos ? 0 : std::stod(page.substr(found + start.size()));
}

std::unique_ptr<grpc::ClientContext> Server::AdminCall() const {
  const std::string port = ports_.admin_listen().substr(ports_.admin_listen().rfind(':') + 1);
  const std::string token = !admin_token_.empty()
                                ? admin_token_
                                : ReadWholeFile(dir_ / fmt::format("umwelt/admin-{}.token", port));
  auto call = CallWithTimeout();
  call->AddMetadata("authorization", "Bearer " + token.substr(0, token.find('\n')));
  return call;
}

}  // namespace umwelt
