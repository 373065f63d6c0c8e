// Takes the steps of docs/tutorial.md, as its reader would.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <regex>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

// A program, and how far its output has been read.
struct Terminal {
  std::optional<Process> process;
  size_t read = 0;
};

// What each sort of listing means is in Follow.
class Tutorial : public testing::Test {
 protected:
  Tutorial() {
    mkfifo((home / "keyboard").c_str(), S_IRUSR | S_IWUSR);
    keyboard_ = open((home / "keyboard").c_str(), O_RDWR | O_CLOEXEC);
  }
  ~Tutorial() override { close(keyboard_); }

  // `prose` is what leads up to it.
  void Follow(const std::string& sort, const Words& lines, const std::string& prose) {
    if (sort == "yaml" || sort == "lua") {
      std::string text;
      for (const std::string& line : lines) text += line + '\n';
      home.Put(lines.front().substr(lines.front().find(' ') + 1), text);
    } else if (sort == "diff") {
      Patch(lines, prose);
    } else {
      Terminal* terminal = sort == "server" ? &server : &player;
      for (const std::string& line : lines) {
        if (line.starts_with("$ ")) {
          terminal = &Start(line.substr(2));
        } else if (line.starts_with("> ")) {
          const std::string typed = line.substr(2) + '\n';
          ASSERT_EQ(write(keyboard_, typed.data(), typed.size()), std::ssize(typed));
        } else {
          ASSERT_NO_FATAL_FAILURE(Expect(*terminal, line));
        }
      }
    }
  }

  TempDir home;
  Terminal server;
  Terminal player;
  int seen = 0;

 private:
  Terminal& Start(const std::string& command) {
    Terminal& terminal = command.starts_with("umwelt serve") ? server : player;
    Words variables = {"XDG_STATE_HOME=" + home.path().string(), "UMWELT_PASSWORD=a long password",
                       "UMWELT_LISTEN=127.0.0.1:0", "UMWELT_ADMIN_LISTEN=127.0.0.1:0",
                       "UMWELT_HTTP_LISTEN=127.0.0.1:0"};
    const std::string banner = server.process ? server.process->Output() : "";
    if (std::smatch port; std::regex_search(banner, port, std::regex(R"(play --server (\S+))"))) {
      variables.push_back("UMWELT_SERVER=" + port.str(1));
    }
    const std::string script = "cd \"$1\" && PATH=$2:$PATH && exec " + command + " <keyboard";
    terminal.read = 0;
    terminal.process.emplace(
        Invocation{.arguments = {"-c", script, "sh", home.path(),
                                 std::filesystem::path(PathOfUmwelt()).parent_path()},
                   .variables = variables,
                   .program = "sh"});
    return terminal;
  }

  void Expect(Terminal& terminal, const std::string& line) {
    size_t found = std::string::npos;
    ASSERT_TRUE(Eventually([&] {
      found = terminal.process->Output().find(line, terminal.read);
      return found != std::string::npos;
    })) << "no \""
        << line << "\" in:\n"
        << terminal.process->Output().substr(terminal.read) << server.process->Log();
    terminal.read = found + line.size();
    ++seen;
  }

  void Patch(const Words& lines, const std::string& prose) const {
    std::smatch name;
    ASSERT_TRUE(std::regex_search(prose, name, std::regex("`(mygame/[^`]+)`"))) << prose;
    std::string before;
    std::string after;
    for (const std::string& line : lines) {
      if (line.front() != '+') before += line.substr(1) + '\n';
      if (line.front() != '-') after += line.substr(1) + '\n';
    }
    const std::string text = ReadWholeFile(home / name.str(1));
    ASSERT_THAT(text, HasSubstr(before));
    home.Put(name.str(1), absl::StrReplaceAll(text, {{before, after}}));
  }

  int keyboard_ = -1;
};

TEST_F(Tutorial, WorksAsItIsWritten) {
  const Words parts = absl::StrSplit(ReadWholeFile(SourcePath("docs/tutorial.md")), "```");
  for (size_t listing = 1; listing < parts.size(); listing += 2) {
    const Words lines = absl::StrSplit(parts[listing], '\n', absl::SkipEmpty());
    ASSERT_NO_FATAL_FAILURE(
        Follow(lines.front(), {lines.begin() + 1, lines.end()}, parts[listing - 1]));
  }
  EXPECT_GT(seen, 20);
  EXPECT_THAT(server.process->Log(), testing::Not(HasSubstr("level=error")));
  EXPECT_EQ(Umwelt({"audit", "--store", home / "mygame.db"}).status, 0);
}

TEST(New, OverwritesNothing) {
  const TempDir dir;
  const auto notes = dir.Put("game/notes.txt", "mine");
  for (const auto& taken : {notes, notes.parent_path()}) {
    const ProcessResult refused = Umwelt({"new", taken});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("not a new or empty folder"));
  }
  EXPECT_EQ(ReadWholeFile(notes), "mine");
  EXPECT_FALSE(std::filesystem::exists(dir / "game/world.yaml"));

  ASSERT_EQ(Umwelt({"new", dir / "deep/er"}).status, 0);
  EXPECT_EQ(ReadWholeFile(dir / "deep/er/.umwelt/annotations.lua"),
            ReadWholeFile(SourcePath("actors/rules/scripting/annotations.lua")));
}

}  // namespace
}  // namespace umwelt
