// Cuts plain text into lexemes. The tokeniser, the clause splitter and the clause models' words
// are all built on these.
#pragma once

#include "text/addresses.h"
#include "text/contractions.h"
#include "text/emoticons.h"

namespace ecpe {

enum class LexemeKind : std::uint8_t {
  none,         // past the end
  word,         // letters and digits, also 3.5 and 1,000
  contraction,  // a word with endings, such as 's
  han,          // a run of Han characters
  mark,         // a run of one mark
  emoji,        // or an emoticon
  address,      // a URL, an e-mail address or a handle
  line_break,   // a run of them
};

struct Lexeme {
  LexemeKind kind = LexemeKind::none;
  Index first = 0, end = 0;  // in the plain text; only blanks lie between lexemes
  Word form = {};            // of all but words, contractions and Han characters

  Index size() const { return end - first; }
  bool is_word() const { return kind == LexemeKind::word || kind == LexemeKind::contraction; }
};

constexpr Word kEllipsis = U"...";

class Scanner {
 public:
  explicit Scanner(const PlainText& text) : text_(text) {}

  ECPE_INLINE Lexeme next() {
    at_ += text_[at_] == U' ';  // the usual case, with no branch
    while (text_.kind(at_) == CharacterKind::blank) ++at_;
    const Lexeme found = text_.is_alphanumeric(at_) ? word(at_) : other(at_);
    at_ = found.end;
    return found;
  }

 private:
  ECPE_INLINE Lexeme word(Index first) const {
    const Index end = text_.run_end(first);
    // Nearly every word has a space and no ending after it, or a mark and a space.
    const char32_t next = text_[end], second = text_[end + 1], third = text_[end + 2];
    const bool lone_t = ((second | 32) == U't') & !text_.is_alphanumeric(end + 2);
    const bool plain = ((next == U' ') & (second != U'\'') & (third != U'\'') & !lone_t) |
                       ((next != U'\'') & (second == U' '));
    return plain ? Lexeme{LexemeKind::word, first, end} : longer_word(first, end);
  }

  Lexeme longer_word(Index first, Index end) const {
    if (text_.kind(end) == CharacterKind::mark) {
      if (end == first + 1) {
        const Emoticon face = upright_face(text_, first);
        if (face.end) return {LexemeKind::emoji, first, face.end, face.form};
      }
      if (among(text_[end], U".:@-_+")) {
        if (const Index stop = email_at(text_, first)) return address(first, stop, U"<email>");
        if (const Index stop = url_at(text_, first)) return address(first, stop, U"<url>");
      }
      while (continues_number(end)) end = text_.run_end(end + 1);
    }
    Lexeme found{LexemeKind::word, first, end};
    for (int endings = 0; endings < 2; ++endings) {
      const Index stop = contractions::ending_after(text_, first, found.end);
      if (!stop) break;
      found = {LexemeKind::contraction, first, stop};
    }
    return found;
  }

  bool continues_number(Index at) const {
    if (!is_digit(text_[at - 1]) || !is_digit(text_[at + 1])) return false;
    return text_[at] == U'.' ||
           (text_[at] == U',' && is_digit(text_[at + 2]) && is_digit(text_[at + 3]) &&
            !is_digit(text_[at + 4]) && text_.typed(at) == U',');
  }

  Lexeme other(Index first) const {
    Index end = first + 1;
    switch (text_.kind(first)) {
      case CharacterKind::han:
        return {LexemeKind::han, first, text_.run_end(first)};
      case CharacterKind::line_break:
        for (Index at = end; is_space(text_[at]); ++at) {
          if (text_.kind(at) == CharacterKind::line_break) end = at + 1;
        }
        return {LexemeKind::line_break, first, end, U"\n"};
      case CharacterKind::emoji:
        end += kFlagLetters.has(text_[first]) && kFlagLetters.has(text_[end]);
        return {LexemeKind::emoji, first, end, text_.slice(first, end)};
      case CharacterKind::mark:
        return mark(first);
      default:
        return {LexemeKind::none, first, first};
    }
  }

  Lexeme mark(Index first) const {
    const char32_t code = text_[first];
    Index end = first + 1;
    if (code != U',' && code != U'.' && code != U'。') {
      const Emoticon face = emoticon_at(text_, first);
      if (face.end) return {LexemeKind::emoji, first, face.end, face.form};
      if (const Index stop = code == U'@' ? handle_at(text_, first) : 0) {
        return address(first, stop, U"<user>");
      }
    }
    const bool dots = code == U'.' || code == U'…' || code == U'。';
    const bool quote = code == U'"' || code == U'\'';  // ”“ is two marks
    while ((text_[end] == code && (!quote || text_.typed(end) == text_.typed(first))) ||
           (dots && code != U'。' && among(text_[end], U".…")))
      ++end;
    const bool ellipsis = code == U'…' || (dots && end > first + 1);
    return {LexemeKind::mark, first, end, ellipsis ? kEllipsis : text_.slice(first, first + 1)};
  }

  static Lexeme address(Index first, Index end, Word form) {
    return {LexemeKind::address, first, end, form};
  }

  const PlainText& text_;
  Index at_ = 0;
};

}  // namespace ecpe
