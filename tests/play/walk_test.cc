// Keeps the transcripts in the docs true. UMWELT_REWRITE_DOCS=1 brings them up to date instead.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

constexpr size_t kPageColumns = 92;

// As a terminal of the page's width would.
std::string Wrapped(const std::string& text) {
  std::string out;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); out += line + '\n') {
    while (line.size() > kPageColumns) {
      const size_t blank = line.rfind(' ', kPageColumns);
      out += line.substr(0, blank) + '\n';
      line.erase(0, blank + 1);
    }
  }
  return out;
}

// Plays the blocks marked "play" in the sample world, and returns the page with what Ann reads in
// them. In a block, "> " is typed by Ann, "Bob> " by Bob, and "(60 s pass)" is just that.
std::string Replay(const std::string& page) {
  Playground world(SourcePath("deploy/worlds/sample"));
  Guest& ann = world.Connect("Ann");
  Guest* bob = nullptr;
  std::string out;
  bool playing = false;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      playing = line == "```play";
    } else if (playing && line.starts_with("> ")) {
      ann.Send(line.substr(2));
    } else if (playing && line.starts_with("Bob> ")) {
      if (bob == nullptr) {
        bob = &world.Connect("Bob");
        out += Wrapped(ann.Read());
      }
      bob->Send(line.substr(5));
    } else if (playing && line.ends_with(" s pass)")) {
      world.Wait(std::chrono::seconds(std::stoi(line.substr(1))));
    } else if (playing) {
      continue;
    }
    out += line + '\n';
    if (!playing) continue;
    world.Settle();
    out += Wrapped(ann.Read());
  }
  return out;
}

void KeepTrue(const char* name) {
  const std::string page = ReadWholeFile(SourcePath(name));
  ASSERT_NE(page.find("```play"), std::string::npos);
  if (std::getenv("UMWELT_REWRITE_DOCS") != nullptr) {
    std::ofstream(SourcePath(name)) << Replay(page);
    GTEST_SKIP() << "rewrote " << name;
  }
  EXPECT_EQ(page, Replay(page));
}

TEST(Docs, TheReadmesTranscriptIsTrue) { KeepTrue("README.md"); }

TEST(Docs, TheWalkThroughTheSampleWorldIsTrue) { KeepTrue("docs/walk.md"); }

TEST(Docs, TheConversationIsTrue) { KeepTrue("docs/dialog.md"); }

}  // namespace
}  // namespace umwelt
