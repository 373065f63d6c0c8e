// The terminal client's input and output.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

namespace umwelt {

// Blocks until standard input can be read, and may call Console::Show meanwhile. False if the game
// has ended, and there is no point in reading.
using AwaitInput = std::function<bool()>;

class Console {
 public:
  virtual ~Console() = default;

  // Nothing at the end of the input, or of the game.
  virtual std::optional<std::string> ReadLine() = 0;

  // Prints whole lines, above any that is being typed.
  virtual void Show(const std::string& lines) = 0;
};

// For a pipe or a file.
std::unique_ptr<Console> NewPlainConsole(AwaitInput await);

// For a terminal: a prompt, editing and history.
std::unique_ptr<Console> NewEditingConsole(AwaitInput await);

// The width of standard output, or zero if that is not a terminal.
size_t TerminalColumns();

// Asks on the process's terminal, whatever its standard input is, and shows nothing of the answer.
absl::StatusOr<std::string> AskSecret(const std::string& prompt);

}  // namespace umwelt
