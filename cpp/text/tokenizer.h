// The phrase model's tokens, each with its place in the user's string.
#pragma once

#include "text/han_words.h"
#include "text/spelling.h"

namespace ecpe {

// Holds working memory, so each thread needs its own.
class Tokenizer {
 public:
  explicit Tokenizer(const HanWords& han_words) : han_words_(han_words) {}

  // Calls take(token, span) for each token. In `segmented` text, blanks between Han characters
  // mean nothing, so it gives the same tokens as it would without them.
  template <class Take>
  void each_token(const Source& source, bool segmented, const Take& take) {
    text_.read(source);
    const auto give = [&](Word token, Index first, Index end) {
      take(token, text_.span(first, end));
    };
    Scanner scanner(text_);
    Lexeme before;
    for (Lexeme lexeme = scanner.next(); lexeme.kind != LexemeKind::none;) {
      const Lexeme after = scanner.next();
      if (lexeme.is_word()) {
        spelling_.each_word(text_, lexeme, give);
      } else if (lexeme.kind != LexemeKind::han) {
        const bool outermost = before.kind == LexemeKind::none || after.kind == LexemeKind::none;
        if (lexeme.kind != LexemeKind::line_break || !outermost) {
          give(lexeme.form, lexeme.first, lexeme.end);
        }
      } else if (segmented && after.kind == LexemeKind::han) {
        lexeme.end = after.end;
        continue;
      } else {
        if (before.kind == LexemeKind::han) give(U" ", before.end, lexeme.first);
        each_han_word(lexeme, give);
      }
      before = std::exchange(lexeme, after);
    }
  }

 private:
  template <class Give>
  void each_han_word(const Lexeme& run, const Give& give) {
    characters_.clear();
    for (Index at = run.first; at < run.end; ++at) {
      if (text_.kind(at) == CharacterKind::han) characters_.push_back(han_words_.usual(text_[at]));
    }
    han_words_.prefetch(Word(characters_.data(), characters_.size()));
    Index end = run.first;
    const auto skip_blanks = [&] {
      while (text_.kind(end) == CharacterKind::blank) ++end;
    };
    for (Word rest(characters_.data(), characters_.size()); !rest.empty();) {
      const auto [word, size] = han_words_.longest(rest);
      skip_blanks();
      const Index first = end;
      for (std::size_t taken = 0; taken < size; ++taken, ++end) skip_blanks();
      give(word, first, end);
      rest.remove_prefix(size);
    }
  }

  const HanWords& han_words_;
  PlainText text_;
  Spelling spelling_;
  std::vector<char32_t> characters_;
};

}  // namespace ecpe
