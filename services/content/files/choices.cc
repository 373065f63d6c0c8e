#include "services/content/files/choices.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "actors/rules/language/name_words.h"
#include "actors/rules/language/text.h"
#include "services/content/files/problems.h"

namespace umwelt::content {
namespace {

// No key is as long, and comparing two words takes the square of their length.
constexpr size_t kMaxTypoBytes = 128;
constexpr size_t kMaxListedChoices = 100;
// A word that is near none of many similar choices is compared with most of them. After this much
// work, only one-letter typos are searched for.
constexpr size_t kMaxLettersCompared = 1'000'000;

// The edit distance (with swaps of neighbours) between a fixed word and a text that grows and
// shrinks at its end.
class EditDistance {
 public:
  explicit EditDistance(std::string_view word) : word_(word), cells_(word.size() + 1) {
    std::iota(cells_.begin(), cells_.end(), 0);
  }

  const std::string& text() const { return text_; }
  size_t value() const { return cells_.back(); }
  // No text that begins with this one has a lower value.
  size_t bound() const { return std::ranges::min(std::span(cells_).last(word_.size() + 1)); }

  void Truncate(size_t size) {
    text_.resize(size);
    cells_.resize((size + 1) * (word_.size() + 1));
  }

  void Append(char letter) {
    text_ += letter;
    const size_t i = text_.size();
    cells_.push_back(i);
    for (size_t j = 1; j <= word_.size(); ++j) {
      size_t edits = std::min(At(i - 1, j), At(i, j - 1)) + 1;
      edits = std::min(edits, At(i - 1, j - 1) + (letter == word_[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && letter == word_[j - 2] && text_[i - 2] == word_[j - 1]) {
        edits = std::min(edits, At(i - 2, j - 2) + 1);
      }
      cells_.push_back(edits);
    }
  }

 private:
  // Between the first `i` letters of the text and the first `j` of the word.
  size_t At(size_t i, size_t j) const { return cells_[i * (word_.size() + 1) + j]; }

  std::string_view word_;
  std::string text_;
  std::vector<size_t> cells_;
};

}  // namespace

Choices::Choices(std::span<const std::string_view> words) {
  sorted_.reserve(words.size());
  for (const std::string_view word : words) {
    sorted_.push_back({Fold(word), word, sorted_.size()});
  }
  std::ranges::sort(sorted_, {}, &Choice::folded);
  const size_t listed = std::min(words.size(), kMaxListedChoices);
  listed_ = fmt::to_string(fmt::join(words.first(listed), ", "));
  if (listed < words.size()) listed_ += fmt::format(" and {} more", words.size() - listed);
}

bool Choices::Contains(std::string_view word) const {
  const auto alike = std::ranges::equal_range(sorted_, Fold(word), {}, &Choice::folded);
  return std::ranges::count(alike, word, &Choice::word) > 0;
}

std::string_view Choices::Nearest(std::string_view word) const {
  if (const auto known = cache_.find(word); known != cache_.end()) return known->second;
  if (word.size() > kMaxTypoBytes || cache_.size() >= kMaxProblems) return {};
  const std::string folded = Fold(word);
  const size_t max_edits =
      letters_compared_ < kMaxLettersCompared ? std::clamp<size_t>(folded.size() / 3, 1, 3) : 1;
  // Most typos are of one letter, and a narrow search is far cheaper than a wide one.
  const Choice* nearest = nullptr;
  for (size_t edits = 0; edits <= max_edits && nearest == nullptr; ++edits) {
    nearest = FindWithin(folded, edits);
  }
  return cache_[std::string(word)] = nearest == nullptr ? std::string_view() : nearest->word;
}

const Choices::Choice* Choices::FindWithin(std::string_view folded, size_t edits) const {
  const Choice* first = nullptr;
  EditDistance distance(folded);
  for (auto choice = sorted_.begin(); choice != sorted_.end();) {
    const std::string& text = choice->folded;
    distance.Truncate(std::ranges::mismatch(text, distance.text()).in1 - text.begin());
    while (distance.text().size() < text.size() && distance.bound() <= edits) {
      distance.Append(text[distance.text().size()]);
      ++letters_compared_;
    }
    if (distance.bound() > edits) {
      choice = std::partition_point(choice, sorted_.end(), [&](const Choice& each) {
        return each.folded.starts_with(distance.text());
      });
      continue;
    }
    if (distance.value() <= edits && (first == nullptr || choice->rank < first->rank)) {
      first = &*choice;
    }
    ++choice;
  }
  return first;
}

std::string DidYouMean(std::string_view word, std::string_view meant) {
  const bool may_look_alike = !IsAscii(word) && !IsAscii(meant) && Fold(word) == Fold(meant);
  return fmt::format("Did you mean {}?{}", Quote(meant),
                     may_look_alike ? " Copy it: one letter can be encoded in several ways." : "");
}

std::string Choices::Suggest(std::string_view word) const {
  const std::string_view nearest = Nearest(word);
  if (!nearest.empty()) return DidYouMean(word, nearest);
  return fmt::format("Use one of: {}.", listed_);
}

}  // namespace umwelt::content
