// Texts to rows of the word table.
#pragma once

#include <memory>

#include "text/familiarity.h"
#include "text/tokenizer.h"

namespace ecpe {

// Which row of the word table each word has. The caller takes turns at `add` and at making and
// ending a `WordLookup`, under the GIL. The lookups themselves then need no lock, which a fork
// could leave held.
class WordIndex {
 public:
  WordIndex(const WordList& seen, std::int32_t capacity)
      : familiarity_(seen), capacity_(capacity) {}

  std::int32_t capacity() const { return capacity_; }

  void add(const WordList& words, std::int32_t first_row) {
    if (entries_.use_count() > 1) entries_ = std::make_shared<Lexicon>(*entries_);  // being read
    for (std::size_t at = 0; at < words.size(); ++at) {
      entries_->set(words[at], entry(words[at], first_row++));
    }
  }

 private:
  friend class WordLookup;

  std::int32_t entry(Word word, std::size_t row) const {
    if (row >> (31 - Evidence::kBits)) throw std::length_error("too many different words");
    return static_cast<std::int32_t>(row) << Evidence::kBits | familiarity_.evidence(word).packed();
  }

  const Familiarity familiarity_;
  const std::int32_t capacity_;
  std::shared_ptr<Lexicon> entries_ = std::make_shared<Lexicon>();
};

// One batch of texts on its way through the index. Words that have no row yet are numbered in
// turn from `capacity - room`.
class WordLookup {
 public:
  WordLookup(const WordIndex& index, std::int32_t room)
      : index_(index), entries_(index.entries_), first_new_row_(index.capacity_ - room) {}

  std::vector<Index> rows;
  std::vector<Index> text_offsets{0};    // into the rows, or into the clauses if there are any
  std::vector<Index> clause_offsets{0};  // of spaced texts
  std::vector<Index> spans;              // of raw texts: each token's start and end
  std::vector<double> coverages;
  std::vector<Status> statuses;
  WordList new_words;

  // A line a clause, with spaces between the words.
  void add_spaced(const Source& text) {
    text.visit([&](const auto* codes) {
      char32_t word[kLongestWord];
      std::size_t size = 0;
      for (Index at = 0; at <= text.size; ++at) {
        const char32_t code = at < text.size ? codes[at] : U'\n';
        if (!is_space(code)) {
          if (size < kLongestWord) word[size++] = code;
          continue;
        }
        if (size) add_word({word, std::exchange(size, 0)});
        if (code == U'\n') clause_offsets.push_back(rows.size() + waiting_);
      }
    });
    end_text();
    text_offsets.push_back(clause_offsets.size() - 1);
  }

  void add_raw(const Source& text, bool segmented, Tokenizer& tokenizer) {
    tokenizer.each_token(text, segmented, [this](Word token, TextSpan span) {
      add_word(token);
      spans.push_back(span.start);
      spans.push_back(span.end);
    });
    end_text();
    text_offsets.push_back(rows.size());
  }

 private:
  // Words wait in a queue while the memory that will answer them is fetched.
  static constexpr std::size_t kQueue = 32;
  struct Waiting {
    std::uint32_t hash, first, size;
  };

  ECPE_INLINE void add_word(Word word) {
    word = word.substr(0, kLongestWord);
    const std::uint32_t hash = Lexicon::hash(word);
    entries_->prefetch_slot(hash);
    queue_[waiting_++] = {hash, letters_used_, static_cast<std::uint32_t>(word.size())};
    // In whole steps: GCC makes a plain copy a `rep movs`, which takes longer than all the rest.
    char32_t* to = letters_ + letters_used_;
    for (std::size_t at = 0; at < word.size(); at += 8) {
      for (std::size_t i = at; i < at + 8; ++i) to[i] = word[std::min(i, word.size() - 1)];
    }
    letters_used_ += word.size();
    if (waiting_ == kQueue) answer_queue();
  }

  void answer_queue() {
    for (std::size_t i = 0; i < waiting_; ++i) entries_->prefetch_entry(queue_[i].hash);
    for (std::size_t i = 0; i < waiting_; ++i) {
      const auto [hash, first, size] = queue_[i];
      const Word word(letters_ + first, size);
      std::int32_t entry = entries_->find(word, hash);
      if (entry == Lexicon::kAbsent) entry = new_entries_.find(word, hash);
      if (entry == Lexicon::kAbsent) {
        entry = index_.entry(word, first_new_row_ + new_words.size());
        new_entries_.set(word, entry);
        new_words.push_back(word);
      }
      rows.push_back(entry >> Evidence::kBits);
      tally_.add(Evidence::unpacked(entry));
    }
    waiting_ = letters_used_ = 0;
  }

  void end_text() {
    answer_queue();
    coverages.push_back(tally_.coverage());
    statuses.push_back(index_.familiarity_.status(tally_));
    tally_ = {};
  }

  const WordIndex& index_;
  const std::shared_ptr<const Lexicon> entries_;
  const std::size_t first_new_row_;
  Lexicon new_entries_;
  Tally tally_;
  Waiting queue_[kQueue];
  char32_t letters_[kQueue * kLongestWord + 8];
  std::uint32_t waiting_ = 0, letters_used_ = 0;
};

}  // namespace ecpe
