#include "services/client/terminal/play.h"

#include <langinfo.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/client/player.h"
#include "services/client/terminal/console.h"
#include "services/client/terminal/inbox.h"
#include "services/client/terminal/transcript.h"

namespace umwelt {
namespace {

// A person can press Ctrl-C, but a script must not hang.
constexpr std::chrono::seconds kScriptResumeTimeout{30};
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsCapableTerminal() {
  return isatty(STDOUT_FILENO) != 0 && EnvironmentVariable("TERM") != "dumb";
}

void PrepareProcess() {
  // The game is in UTF-8 regardless, and in the C locale libedit would drop every accent.
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
  // libedit's SIGWINCH handler could run on any thread. The console polls the size instead.
  sigset_t resize;
  sigemptyset(&resize);
  sigaddset(&resize, SIGWINCH);
  pthread_sigmask(SIG_BLOCK, &resize, nullptr);
}

// Fills in the token, and the password if it has to be asked for.
absl::Status Authenticate(TerminalOptions& options) {
  if (!options.token.empty()) return absl::OkStatus();
  const auto channel = Connect(options.endpoint);
  if (!channel.ok()) return channel.status();

  Login& login = options.login;
  std::function<absl::Status()> confirm;
  if (login.password.empty()) {
    const auto password = AskSecret(fmt::format("Password for {}: ", Sanitize(login.name)));
    if (!password.ok()) return password.status();
    login.password = *password;
    confirm = [&] {
      const auto again = AskSecret(fmt::format(
          "No account has that name and password.\nTo create {}, type the password again: ",
          Sanitize(login.name)));
      if (!again.ok() || *again == login.password) return again.status();
      return absl::InvalidArgumentError("the two passwords differ");
    };
  }
  const auto waiting = [](const absl::Status& refusal) {
    std::cerr << fmt::format("Waiting to log in: {}\n", Sanitize(std::string(refusal.message())));
  };
  const auto token = LogInOrRegister(*channel, login, confirm, {.waiting = waiting});
  if (token.ok()) options.token = *token;
  return token.status();
}

// Runs on the calling thread. The Player's thread only fills the inbox.
class TerminalGame {
 public:
  explicit TerminalGame(const TerminalOptions& options)
      : options_(options),
        editing_(isatty(STDIN_FILENO) != 0 && IsCapableTerminal() && !options.print_frame),
        transcript_(options.colour && IsCapableTerminal() &&
                    EnvironmentVariable("NO_COLOR").empty()),
        console_(
            (editing_ ? NewEditingConsole : NewPlainConsole)([this] { return AwaitInput(); })) {}

  absl::Status Run() {
    PlayerOptions player_options{.endpoint = options_.endpoint,
                                 .token = options_.token,
                                 .login = options_.login,
                                 .text = true};
    if (isatty(STDIN_FILENO) == 0) player_options.resume_patience = kScriptResumeTimeout;
    const auto player = Player::Start(std::move(player_options), Listener());
    if (!player.ok()) return player.status();

    if (!editing_) Await([&] { return viewed_; });
    while (!end_) {
      const std::optional<std::string> line = console_->ReadLine();
      if (!line || !SubmitLine(*line, **player)) break;
    }
    if (end_) return *end_;
    (*player)->Leave();
    Await([] { return false; });
    return *end_;
  }

 private:
  PlayerListener Listener() {
    return {
        .frame =
            [this](const v1::PlayResponse& frame) { inbox_.Put([this, frame] { Show(frame); }); },
        .interrupted =
            [this](const absl::Status&) {
              inbox_.Put([this] {
                interrupted_ = true;
                ShowOwnMessage("The connection is lost. Reconnecting...", Tone::kNotice);
              });
            },
        .ended =
            [this](const absl::Status& status) { inbox_.Put([this, status] { end_ = status; }); }};
  }

  // Returns whether to go on.
  bool SubmitLine(std::string_view line, Player& player) {
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = Trim(line);
    if (line.empty()) return true;
    // A terminal has already shown what was typed on it.
    const bool shown = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
    if (!shown && !options_.print_frame) ShowOwnMessage(fmt::format("> {}", line), Tone::kPlain);
    if (Lowercase(line) == "quit") return false;

    if (const absl::Status sent = player.Send(std::string(line)); !sent.ok()) {
      ShowOwnMessage(Capitalize(std::string(sent.message())) + ".", Tone::kRefusal);
      return true;
    }
    ++unanswered_;
    if (!editing_) Await([&] { return unanswered_ == 0; });
    return true;
  }

  void Show(const v1::PlayResponse& frame) {
    unanswered_ -= frame.results_size();
    for (const v1::Percept& percept : frame.percepts()) viewed_ |= percept.view().last();
    if (frame.has_welcome() && std::exchange(interrupted_, false))
      ShowOwnMessage("Reconnected.", Tone::kNotice);
    if (options_.print_frame) {
      options_.print_frame(frame);
      return;
    }
    transcript_.set_columns(TerminalColumns());
    console_->Show(transcript_.Render(frame));
  }

  // Shows a message of the client's own.
  void ShowOwnMessage(std::string_view text, Tone tone) {
    if (options_.print_frame) {
      std::cerr << text << '\n';
    } else {
      console_->Show(transcript_.Render(text, tone));
    }
  }

  // Shows what comes until `done`, or until the game has ended.
  void Await(const std::function<bool()>& done) {
    while (!end_ && !done()) Poll(/*input_too=*/false);
  }

  bool AwaitInput() {
    while (!end_ && !Poll(/*input_too=*/true)) {
    }
    return !end_;
  }

  // Returns whether standard input can be read.
  bool Poll(bool input_too) {
    std::array<pollfd, 2> watched = {
        {{.fd = inbox_.descriptor(), .events = POLLIN}, {.fd = STDIN_FILENO, .events = POLLIN}}};
    if (poll(watched.data(), input_too ? 2 : 1, -1) <= 0) return false;
    if (watched[0].revents != 0) inbox_.RunAll();
    return watched[1].revents != 0;
  }

  const TerminalOptions& options_;
  const bool editing_;
  Transcript transcript_;
  TerminalInbox inbox_;
  const std::unique_ptr<Console> console_;
  int unanswered_ = 0;
  bool viewed_ = false;
  bool interrupted_ = false;
  std::optional<absl::Status> end_;
};

}  // namespace

absl::Status PlayInTerminal(TerminalOptions options) {
  PrepareProcess();
  absl::Status status = Authenticate(options);
  if (status.ok()) status = TerminalGame(options).Run();
  // The message may come from the server.
  return {status.code(), Sanitize(std::string(status.message()))};
}

}  // namespace umwelt
