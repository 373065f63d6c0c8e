#include "loadtest/drills/compose_project.h"

#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "loadtest/harness/files.h"

namespace umwelt::load {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

ComposeProject::ComposeProject(Words flags) : flags_(std::move(flags)) {
  ComposeProject::Scale(1);
  game_ = Published("proxy", 7700);
  prometheus_ = Published("prometheus", 9090);
  store_ = fmt::format("postgresql://umwelt:{}@{}/umwelt", Variable("POSTGRES_PASSWORD"),
                       Published("postgres", 5432));
  admin_ = OrThrow(AdminClient::Open({Published("proxy", 7701)}, Variable("UMWELT_ADMIN_TOKEN")));
}

void ComposeProject::Scale(int nodes) {
  Run("compose", {"up", "-d", "--scale", fmt::format("node={}", nodes)});
  // This must leave the number as it is.
  Run("compose", {"up", "-d"});
  nodes_ = nodes;
}

void ComposeProject::Roll() { Run("roll"); }

std::vector<std::string> ComposeProject::Problems() {
  const bool discovered = Eventually([this] {
    const HttpReply answer = HttpGet(prometheus_, "/api/v1/query?query=sum(up)");
    return answer.body.find(fmt::format(",\"{}\"]", nodes_)) != std::string::npos;
  });
  if (discovered) return {};
  return {fmt::format("Prometheus does not scrape {} nodes", nodes_)};
}

std::string ComposeProject::Logs() { return Run("compose", {"logs", "--no-color", "--tail=100"}); }

std::string ComposeProject::Run(const std::string& script, const Words& arguments) const {
  Invocation invocation{.arguments = flags_,
                        .variables = {"HOME=" + Variable("HOME")},
                        .program = SourcePath("deploy") / script};
  invocation.arguments.insert(invocation.arguments.end(), arguments.begin(), arguments.end());
  const ProcessResult ending = Process(invocation).Wait();
  Require(ending.status == 0, script + " failed: " + ending.err);
  return ending.out;
}

std::string ComposeProject::Published(const std::string& service, int port) const {
  const std::string lines = Run("compose", {"port", service, std::to_string(port)});
  return lines.substr(0, lines.find('\n'));
}

}  // namespace umwelt::load
