#include "services/client/terminal/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cwchar>
#include <iostream>
#include <string_view>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <histedit.h>

#include "services/client/terminal/transcript.h"

namespace umwelt {
namespace {

// The rest of a longer line is skipped. What is kept is still too long to be a command.
constexpr size_t kMaxLineBytes = 64 << 10;
constexpr int kHistoryLines = 1000;
constexpr std::wstring_view kPrompt = L"> ";

// Reads without a buffer, so that no input is ever held where poll cannot see it.
std::optional<char> ReadByte(int descriptor) {
  char byte = 0;
  ssize_t count = 0;
  do {
    count = read(descriptor, &byte, 1);
  } while (count < 0 && errno == EINTR);
  return count == 1 ? std::optional(byte) : std::nullopt;
}

class PlainConsole final : public Console {
 public:
  explicit PlainConsole(AwaitInput await) : await_(std::move(await)) {}

  std::optional<std::string> ReadLine() override {
    std::string line;
    while (!at_end_) {
      if (!await_()) return std::nullopt;
      const std::optional<char> byte = ReadByte(STDIN_FILENO);
      at_end_ = !byte;
      if (byte == '\n') return line;
      if (byte && line.size() < kMaxLineBytes) line += *byte;
    }
    return line.empty() ? std::nullopt : std::optional(line);
  }

  void Show(const std::string& lines) override { std::cout << lines << std::flush; }

 private:
  AwaitInput await_;
  bool at_end_ = false;
};

// libedit reads each key through our callback, which shows the game's output while it waits. So one
// thread does everything, and the editor needs no lock.
class EditingConsole final : public Console {
 public:
  explicit EditingConsole(AwaitInput await) : await_(std::move(await)) {
    HistEvent event;
    history(history_.get(), &event, H_SETSIZE, kHistoryLines);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    el_set(editor_.get(), EL_CLIENTDATA, this);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_HIST, history, history_.get());
    // Has libedit restore the terminal before a signal is handled.
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_.get(), EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    el_wset(editor_.get(), EL_PROMPT, +[](EditLine*) { return kPrompt.data(); });
    el_wset(
        editor_.get(), EL_GETCFN, +[](EditLine* editor, wchar_t* key) {
          void* self = nullptr;
          el_get(editor, EL_CLIENTDATA, &self);
          return static_cast<EditingConsole*>(self)->ReadKey(*key) ? 1 : 0;
        });
  }

  std::optional<std::string> ReadLine() override {
    int length = 0;
    editing_ = true;
    const char* line = el_gets(editor_.get(), &length);
    editing_ = false;
    if (line == nullptr || closed_) {
      std::cout << '\n' << std::flush;
      return std::nullopt;
    }
    std::string text(line);
    if (text.ends_with('\n')) text.pop_back();
    HistEvent event;
    if (!text.empty()) history(history_.get(), &event, H_ENTER, text.c_str());
    return text;
  }

  void Show(const std::string& lines) override {
    if (lines.empty()) return;
    if (editing_) EraseInput();
    std::cout << lines << std::flush;
    if (editing_) el_set(editor_.get(), EL_REFRESH);
  }

 private:
  bool ReadKey(wchar_t& key) {
    for (std::mbstate_t state{};;) {
      const std::optional<char> byte = await_() ? ReadByte(STDIN_FILENO) : std::nullopt;
      closed_ = !byte;
      if (closed_) return false;
      if (columns_ != TerminalColumns()) {
        EraseInput();
        el_set(editor_.get(), EL_REFRESH);
      }
      const size_t taken = std::mbrtowc(&key, &*byte, 1, &state);
      if (taken <= 1) return true;
      if (taken == static_cast<size_t>(-1)) state = {};
    }
  }

  // Takes the prompt and the line, which may fill several rows, off the screen.
  void EraseInput() {
    if (const size_t columns = TerminalColumns(); columns != columns_) {
      columns_ = columns;
      el_resize(editor_.get());
    }
    const LineInfoW& line = *el_wline(editor_.get());
    const size_t cursor = kPrompt.size() + ColumnsOf({line.buffer, line.cursor});
    const size_t rows_above = columns_ == 0 ? 0 : cursor / columns_;
    std::cout << (rows_above == 0 ? "" : fmt::format("\x1b[{}A", rows_above)) << "\r\x1b[J"
              << std::flush;
  }

  AwaitInput await_;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{el_init("umwelt", stdin, stdout, stderr),
                                                       el_end};
  size_t columns_ = TerminalColumns();
  bool editing_ = false;
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<Console> NewPlainConsole(AwaitInput await) {
  return std::make_unique<PlainConsole>(std::move(await));
}

std::unique_ptr<Console> NewEditingConsole(AwaitInput await) {
  return std::make_unique<EditingConsole>(std::move(await));
}

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

absl::StatusOr<std::string> AskSecret(const std::string& prompt) {
  const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
  termios before{};
  if (terminal < 0 || tcgetattr(terminal, &before) != 0) {
    return absl::FailedPreconditionError(
        "there is no terminal to ask for a password on; set UMWELT_PASSWORD");
  }
  // Ctrl-C ends the line instead of the process, which would leave the terminal without its echo.
  termios quiet = before;
  quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO | ISIG);
  quiet.c_cc[VEOL] = before.c_cc[VINTR];
  tcsetattr(terminal, TCSANOW, &quiet);
  dprintf(terminal, "%s", prompt.c_str());
  const absl::Cleanup restore = [&] {
    tcsetattr(terminal, TCSANOW, &before);
    dprintf(terminal, "\n");
    close(terminal);
  };
  for (std::string secret;;) {
    const std::optional<char> byte = ReadByte(terminal);
    if (byte == '\n') return secret;
    if (!byte || byte == static_cast<char>(before.c_cc[VINTR]))
      return absl::CancelledError("no password was given");
    secret += *byte;
  }
}

}  // namespace umwelt
