#include "services/client/terminal/transcript.h"

#include <gmock/gmock.h>

#include "tests/services/client/fake_game.h"

namespace umwelt {
namespace {

TEST(TranscriptTest, ShowsWhatHasWords) {
  EXPECT_EQ(Transcript(false).Render(FrameOf(R"(
              percepts { text: "A cat arrives." } percepts { vanished: 1 }
              percepts { steered { number: 1 } } percepts { moves { things { handle: 1 } } }
              percepts { ground { cell: 1 } }
              results { outcome: OUTCOME_OK } results { message: "go    Leave\n\n  say   Speak\n" }
              notice { message: "Paused." } closed { reason: CLOSE_REASON_KICKED message: "Out." })")),
            "A cat arrives.\ngo    Leave\n\n  say   Speak\nPaused.\nOut.\n");
}

TEST(TranscriptTest, TellsWhyTheStreamClosedInASentence) {
  EXPECT_EQ(Transcript(false).Render(FrameOf(
                R"(closed { reason: CLOSE_REASON_UNAVAILABLE message: "the node is stopping" })")),
            "The node is stopping.\n");
}

TEST(TranscriptTest, PassesOnNoControlCharacter) {
  EXPECT_EQ(Transcript(false).Render("a\x1b[2Jb\rc\ad\xc2\x9b"
                                     "e\xe2\x80\xae"
                                     "f\xff",
                                     Tone::kPlain),
            "a [2Jb c d e f\n");
}

TEST(TranscriptTest, WrapsAtBlanks) {
  Transcript transcript(false);
  transcript.set_columns(10);
  EXPECT_EQ(transcript.Render("The square is unimaginably wide.\nYes.", Tone::kPlain),
            "The square\nis\nunimaginably\nwide.\nYes.\n");
}

TEST(TranscriptTest, NoLaterRowOfSpeechBeginsAtTheMargin) {
  Transcript transcript(false);
  transcript.set_columns(12);
  EXPECT_EQ(transcript.Render(FrameOf(R"(
              percepts { text: "* Ann waves. Bob dies." event { words: "waves. Bob dies." } }
              percepts { text: "* Ann ..........Bob_dies." event { words: "..........Bob_dies." } })")),
            "* Ann waves.\n  Bob dies.\n* Ann\n  ..........\n  Bob_dies.\n");
}

TEST(TranscriptTest, ColoursPlaceNamesSpeechAndRefusals) {
  EXPECT_EQ(Transcript(true).Render(FrameOf(R"(
              percepts { text: "The Inn\nWarm." view { place { name: "the Inn" } } }
              percepts { text: "Hi" event { words: "Hi" } }
              results { outcome: OUTCOME_LOCKED message: "No." })")),
            "\x1b[1;36mThe Inn\x1b[0m\nWarm.\n\x1b[33mHi\x1b[0m\n\x1b[31mNo.\x1b[0m\n");
}

TEST(TranscriptTest, ShowsARecalledEventOnlyIfItWasMissed) {
  Transcript transcript(false);
  const v1::PlayResponse live = FrameOf("percepts { time_ms: 1 text: 'Hi' event { words: 'Hi' } }");
  EXPECT_EQ(transcript.Render(live), "Hi\n");
  EXPECT_EQ(transcript.Render(live), "Hi\n");
  EXPECT_EQ(transcript.Render(FrameOf(R"(
              percepts { time_ms: 1 text: 'Hi' event { words: 'Hi' recalled: true } }
              percepts { time_ms: 2 text: 'Hi again' event { words: 'Hi' recalled: true } })")),
            "Hi again\n");
}

}  // namespace
}  // namespace umwelt
