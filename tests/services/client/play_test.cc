// `umwelt play` itself, against a fake server.
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/services/client/fake_game.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kInnView =
    R"(percepts { text: "The Inn\nIt is warm." view { last: true place { name: "The Inn" } } })";

// The program in a session of its own, with all three standard streams on a socket or a terminal.
class PlayProcess {
 public:
  enum class On { kSocket, kTerminal };

  PlayProcess(On on, std::vector<std::string> arguments, std::vector<std::string> variables) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    std::array<int, 2> ends = {-1, -1};
    if (on == On::kSocket) {
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
      posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    } else {
      ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
      unlockpt(ends[0]);
      posix_spawn_file_actions_addopen(&files, STDIN_FILENO, ptsname(ends[0]), O_RDWR, 0);
    }
    for (const int output : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, output);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    arguments.insert(arguments.begin(), {UMWELT_PROGRAM, "play"});
    const int error = posix_spawn(&pid_, UMWELT_PROGRAM, &files, &attributes,
                                  Pointers(arguments).data(), Pointers(variables).data());
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::runtime_error("cannot run " UMWELT_PROGRAM);
    descriptor_ = ends[0];
    if (on == On::kSocket) close(ends[1]);
  }
  PlayProcess(const PlayProcess&) = delete;
  PlayProcess& operator=(const PlayProcess&) = delete;
  ~PlayProcess() {
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
    close(descriptor_);
  }

  void Type(const std::string& keys) const {
    EXPECT_EQ(write(descriptor_, keys.data(), keys.size()), std::ssize(keys));
  }
  void EndInput() const { shutdown(descriptor_, SHUT_WR); }

  // Waits for `text`, beyond whatever was awaited before.
  void Await(const std::string& text) {
    while (output_.find(text, awaited_) == std::string::npos) {
      if (!ReadMore()) throw std::runtime_error("no \"" + text + "\" in: " + output_);
    }
    awaited_ = output_.find(text, awaited_) + text.size();
  }

  int ExitStatus() {
    while (ReadMore()) {
    }
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  const std::string& output() const { return output_; }

 private:
  static std::vector<char*> Pointers(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
    return pointers;
  }

  bool ReadMore() {
    std::array<char, 4096> buffer{};
    const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
    if (count > 0) output_.append(buffer.data(), count);
    return count > 0;
  }

  pid_t pid_ = 0;
  int descriptor_ = -1;
  std::string output_;
  size_t awaited_ = 0;
};

class PlayTest : public testing::Test {
 protected:
  PlayProcess Piped(std::vector<std::string> flags = {},
                    const std::string& password = "sesame") const {
    flags.insert(flags.end(), {"--server", game.address(), "--name", "Ann"});
    return {PlayProcess::On::kSocket, flags, {"UMWELT_PASSWORD=" + password}};
  }

  PlayProcess InTerminal(const std::string& name, std::vector<std::string> variables = {}) const {
    variables.emplace_back("TERM=xterm");
    return {PlayProcess::On::kTerminal, {"--server", game.address(), "--name", name}, variables};
  }

  std::shared_ptr<FakeCall> AcceptAndWelcome() {
    auto call = game.Accept();
    call->Welcome(1);
    call->Write(kInnView);
    return call;
  }

  static void FinishStream(std::shared_ptr<FakeCall>& call) {
    while (call->Read() != "end") {
    }
    call->Write("closed { reason: CLOSE_REASON_FINISHED message: 'Done.' }");
    call.reset();
  }

  FakeGame game;
};

TEST_F(PlayTest, PipedInputReadsAsATranscript) {
  PlayProcess play = Piped();
  play.Type("\xEF\xBB\xBFsay hi\r\n\r\n  \nsay caf\xe9\nnorth");
  play.EndInput();
  auto call = AcceptAndWelcome();
  EXPECT_EQ(call->Read(), R"(command { id: 1 text: "say hi" })");
  call->Write("percepts { text: 'You say hi.' } results { command_id: 1 outcome: OUTCOME_OK }");
  EXPECT_EQ(call->Read(), R"(command { id: 2 text: "north" } acknowledge: 1)");
  call->Write("results { command_id: 2 outcome: OUTCOME_NO_EXIT message: 'No way.' }");
  FinishStream(call);
  EXPECT_EQ(play.ExitStatus(), 0);
  EXPECT_EQ(play.output(),
            "The Inn\nIt is warm.\n> say hi\nYou say hi.\n> say caf\n"
            "That command is not valid UTF-8.\n> north\nNo way.\n");
}

TEST_F(PlayTest, EmptyInputShowsTheFirstView) {
  PlayProcess play = Piped();
  play.EndInput();
  auto call = AcceptAndWelcome();
  FinishStream(call);
  EXPECT_EQ(play.ExitStatus(), 0);
  EXPECT_EQ(play.output(), "The Inn\nIt is warm.\n");
}

TEST_F(PlayTest, AnIdlePipeStillPerceivesAndResumes) {
  PlayProcess play = Piped();
  AcceptAndWelcome()->Write("percepts { text: 'A cat arrives.' }");
  play.Await("A cat arrives.\nThe connection is lost. Reconnecting...\n");
  auto call = AcceptAndWelcome();
  play.Await("Reconnected.\nThe Inn\n");
  play.Type("QUIT\n");
  FinishStream(call);
  EXPECT_EQ(play.ExitStatus(), 0);
}

TEST_F(PlayTest, JsonIsOneFrameALineAndNothingElse) {
  PlayProcess play = Piped({"--json"});
  play.Type("look\n");
  play.EndInput();
  auto call = AcceptAndWelcome();
  call->Read();
  call->Write("results { command_id: 1 }");
  FinishStream(call);
  EXPECT_EQ(play.ExitStatus(), 0);
  EXPECT_THAT(play.output(), testing::MatchesRegex("(\\{[^\n]*\\}\n){4}"));
  EXPECT_THAT(play.output(), HasSubstr(R"({"results":[{"command_id":"1"}]})"));
}

TEST_F(PlayTest, BeingKickedIsAFailureWithItsReason) {
  PlayProcess play = Piped();
  AcceptAndWelcome()->Write("closed { reason: CLOSE_REASON_KICKED message: 'Be nice.' }");
  EXPECT_EQ(play.ExitStatus(), 1);
  EXPECT_THAT(play.output(), HasSubstr("Be nice.\numwelt: disconnected by an operator\n"));
}

TEST_F(PlayTest, SaysWhyItCannotBegin) {
  const auto failure = [&](const std::string& password) {
    PlayProcess play = Piped({}, password);
    EXPECT_EQ(play.ExitStatus(), 1);
    return play.output();
  };
  EXPECT_THAT(failure("mistaken"), HasSubstr("wrong password for Ann"));
  EXPECT_THAT(failure("abc"), HasSubstr("too short [2J"));
  EXPECT_THAT(failure(""), HasSubstr("set UMWELT_PASSWORD"));
  game.Stop();
  EXPECT_THAT(failure("sesame"), HasSubstr("cannot connect to " + game.address()));
}

TEST_F(PlayTest, ATerminalHasAHiddenPasswordColourEditingAndHistory) {
  PlayProcess play = InTerminal("Bob");
  for (const char* prompt : {"Password for Bob: ", "again: "}) {
    play.Await(prompt);
    play.Type("hunter2\n");
  }
  auto call = AcceptAndWelcome();
  play.Await("\x1b[1;36mThe Inn");
  play.Type("say hé");
  play.Await("hé");
  call->Write("percepts { text: 'A cat arrives.' }");
  play.Await("\x1b[JA cat arrives.\r\n");
  play.Await("> say hé");
  play.Type("x\x7f!\n");
  EXPECT_EQ(call->Read(), R"(command { id: 1 text: "say h\303\251!" })");
  play.Await("> ");
  play.Type("\x1b[A\n");
  EXPECT_EQ(call->Read(), R"(command { id: 2 text: "say h\303\251!" })");
  call->Write("results { command_id: 1 } results { command_id: 2 message: 'Twice.' }");
  play.Await("Twice.");
  play.Await("> ");
  play.Type("\x04");
  FinishStream(call);
  EXPECT_EQ(play.ExitStatus(), 0);
  EXPECT_THAT(play.output(), Not(HasSubstr("hunter2")));
}

TEST_F(PlayTest, HonoursNoColor) {
  PlayProcess play = InTerminal("Ann", {"UMWELT_PASSWORD=sesame", "NO_COLOR=1"});
  const auto call = AcceptAndWelcome();
  play.Await("It is warm.");
  EXPECT_THAT(play.output(), Not(HasSubstr("\x1b[1;36m")));
}

TEST_F(PlayTest, AMistypedNewPasswordRegistersNothing) {
  PlayProcess play = InTerminal("Bob");
  play.Await("Password for Bob: ");
  play.Type("hunter2\n");
  play.Await("again: ");
  play.Type("hunter3\n");
  EXPECT_EQ(play.ExitStatus(), 1);
  EXPECT_THAT(play.output(), HasSubstr("the two passwords differ"));
}

}  // namespace
}  // namespace umwelt
