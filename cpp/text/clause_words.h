// The words that the clause models read, spelled as in the `ecf` and `sina` corpora.
#pragma once

#include "text/spelling.h"

namespace ecpe {

// Writes a line a clause, with spaces between the words. Chinese is left for jieba to cut: the
// parts are in turn finished text and Chinese.
class ClauseWords {
 public:
  ClauseWords(bool punctuation, bool keep_case)
      : punctuation_(punctuation), keep_case_(keep_case) {}

  void add(const Source& clause) {
    if (std::exchange(started_, true)) part_.push_back(U'\n');
    text_.read(clause);
    bool has_han = false, has_letters = false;
    for (Index at = 0; at < text_.size(); ++at) {
      has_han |= text_.kind(at) == CharacterKind::han;
      has_letters |= is_ascii_letter(text_[at]);
    }
    Scanner scanner(text_);
    Index last_end = 0;
    for (Lexeme lexeme; (lexeme = scanner.next()).kind != LexemeKind::none; last_end = lexeme.end) {
      if (!has_han || lexeme.first > last_end) write_space();
      if (lexeme.kind == LexemeKind::line_break) {
        write_space();
      } else if (lexeme.kind == LexemeKind::emoji || lexeme.kind == LexemeKind::address) {
        start(false);
        write_space();
        write(keep_case_ ? text_.slice(lexeme.first, lexeme.end) : lexeme.form);
      } else {
        start(has_han);
        if (lexeme.is_word()) {
          write_word(lexeme);
        } else if (lexeme.kind == LexemeKind::han) {
          write(text_.slice(lexeme.first, lexeme.end));
        } else if (has_han || (!has_letters && text_.typed(lexeme.first) >= 0x3000)) {
          write_chinese_mark(lexeme);
        } else if (punctuation_) {
          write_english_mark(lexeme);
        }
      }
    }
  }

  WordList finish() {
    parts_.push_back(part_.data(), part_.size());
    return std::move(parts_);
  }

 private:
  void start(bool chinese) {
    if (chinese == parts_.size() % 2) return;
    parts_.push_back(part_.data(), part_.size());
    part_.clear();
  }

  void write(Word letters) { part_.insert(part_.end(), letters.begin(), letters.end()); }

  void write_space() {
    if (!part_.empty() && part_.back() > U' ') part_.push_back(U' ');
  }

  void write_word(const Lexeme& lexeme) {
    spelling_.each_word(text_, lexeme, [&](Word word, Index first, Index end) {
      if (word == contractions::kPossessive) return;
      if (first > lexeme.first) write_space();
      if (!keep_case_) return write(word);
      const bool shouted = is_capital(text_[end - 1]);
      for (const char32_t letter : word) {
        const char32_t typed = first < end ? text_[first++] : 0;
        const bool raised = shouted && is_ascii_letter(letter);
        part_.push_back(lower(typed) == letter ? typed : letter - 32 * raised);
      }
    });
  }

  void write_english_mark(const Lexeme& lexeme) {
    const char32_t code = text_[lexeme.first];
    if (code == U'\'') return;
    if (code == U'-' || code == U'—' || code == U'…') return write(kEllipsis);
    for (Index left = lexeme.size(), size; left; left -= size) {
      const bool dot = code == U'.' || code == U'。';
      size = dot && left >= 3 ? 3 : 1;
      write_space();
      part_.insert(part_.end(), size, dot ? U'.' : code);
    }
  }

  void write_chinese_mark(const Lexeme& lexeme) {
    for (Index at = lexeme.first; at < lexeme.end; ++at) {
      const char32_t typed = text_[at] == kReplacement ? kReplacement : text_.typed(at);
      if (text_[at] == U'%' && is_digit(text_[at - 1])) {
        part_.push_back(U'%');
      } else if (punctuation_) {
        part_.push_back(typed);
      } else if (!among(typed, U"，。！？；：、“”‘’《》…")) {
        write_space();  // `sina` lost the others before it was cut into words
      }
    }
  }

  const bool punctuation_, keep_case_;
  PlainText text_;
  Spelling spelling_;
  WordList parts_;
  std::vector<char32_t> part_;
  bool started_ = false;
};

}  // namespace ecpe
