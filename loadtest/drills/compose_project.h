// The cluster in deploy/compose.yaml, reached through its proxy. `in-compose` prepares and removes
// the project.
#pragma once

#include <string>
#include <vector>

#include "loadtest/drills/deployment.h"
#include "loadtest/harness/process.h"

namespace umwelt::load {

class ComposeProject : public Deployment {
 public:
  // `flags` select the project. Its secrets must be in the environment.
  explicit ComposeProject(Words flags);

  std::vector<Endpoint> GameAddresses() const override { return {{game_}, {game_}, {game_}}; }
  std::string store() const override { return store_; }
  const AdminClient& admin() const override { return admin_; }
  void Scale(int nodes) override;
  void Roll() override;
  std::vector<std::string> Problems() override;
  std::string Logs() override;

 private:
  // Runs a script in deploy/, and returns its output.
  std::string Run(const std::string& script, const Words& arguments = {}) const;
  std::string Published(const std::string& service, int port) const;

  const Words flags_;
  int nodes_ = 0;
  std::string game_;
  std::string prometheus_;
  std::string store_;
  AdminClient admin_;
};

}  // namespace umwelt::load
