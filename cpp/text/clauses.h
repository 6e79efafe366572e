// Where raw text is cut into clauses, or into lines.
#pragma once

#include <optional>

#include "text/full_stops.h"

namespace ecpe {

class ClauseSplitter {
 public:
  explicit ClauseSplitter(const Source& source) { text_.read(source); }

  // Their places in the user's string. It stops early once it has more than `limit`.
  std::vector<TextSpan> split(bool by_lines, std::size_t limit = SIZE_MAX) {
    next_ = scanner_.next();
    std::vector<TextSpan> spans;
    bool wordless = false;  // all that was found so far
    for (advance(); lexeme_.kind != LexemeKind::none && spans.size() <= limit;) {
      if (lexeme_.kind == LexemeKind::line_break) {
        advance();
        continue;
      }
      const Index first = lexeme_.first;
      const bool has_words = by_lines ? read_line() : read_clause();
      const TextSpan span = text_.span(first, last_.end);
      if (!spans.empty() && (wordless || !has_words)) {
        spans.back().end = span.end;  // marks and emoji alone are no clause
      } else {
        spans.push_back(span);
        wordless = true;
      }
      wordless &= !has_words;
    }
    return spans;
  }

 private:
  using enum LexemeKind;

  ECPE_INLINE void advance() {
    quoting_ ^= lexeme_.kind == mark && text_[lexeme_.first] == U'"';
    earlier_ = std::exchange(last_, std::exchange(lexeme_, std::exchange(next_, scanner_.next())));
  }

  static bool ends_line(const Lexeme& one) { return one.kind == none || one.kind == line_break; }

  bool read_line() {
    while (!ends_line(lexeme_)) advance();
    return true;
  }

  // Reads up to the next clause, and says whether it met any word.
  bool read_clause() {
    Index words = 0;  // a Han character counts as one
    while (!ends_line(lexeme_)) {
      if (lexeme_.kind == mark || lexeme_.kind == emoji) {
        if (words && (lexeme_.kind == mark ? is_stop() : emoji_ends_clause(words))) {
          read_ending();
          break;
        }
      } else if (lexeme_.size() <= 2 && is_list_number(words)) {
        if (words && list_number_) return true;
        list_number_ = number();
        advance();
      } else if (words && lexeme_.kind == han && last_.kind == han && blank_ends_clause()) {
        break;
      } else {
        words += lexeme_.kind == han ? lexeme_.size() : 1;
      }
      advance();
    }
    return words;
  }

  // The stop, and the marks and emoji that go with it.
  void read_ending() {
    for (advance(); lexeme_.kind == emoji || (lexeme_.kind == mark && closes()); advance()) {
    }
  }

  bool closes() {
    const char32_t code = text_[lexeme_.first];
    const bool after_blank = lexeme_.first > last_.end;
    const bool before_word = next_.first == lexeme_.end && (next_.is_word() || next_.kind == han);
    if (code == U'"' || code == U'\'') {
      const char32_t typed = text_.typed(lexeme_.first);
      if (among(typed, U"“‘")) return false;
      if (typed == U'”' || (typed == U'’' && !after_blank)) return true;
      const bool unclear = code == U'"' && after_blank != before_word;  // blanks on no side or both
      return unclear ? quoting_ : !after_blank && !before_word;
    }
    // Chinese sites write emoji as [泪].
    if (code == U'[' && next_.kind == han && next_.size() <= 3 && text_[next_.end] == U']') {
      advance();
      return true;
    }
    if (code == U'.' && after_blank && is_digit(text_[lexeme_.end])) return false;
    return among(code, U",.;!?。…)]}»】》」』〉〕") || (code == U'~' && !after_blank);
  }

  // As in the `sina` corpus, a colon, a Chinese dash or the list comma 、 is no stop.
  bool is_stop() const {
    const bool blank_before = lexeme_.first > last_.end, blank_after = next_.first > lexeme_.end;
    const bool in_chinese = last_.kind == han || next_.kind == han;
    const bool in_range = is_digit(text_[last_.end - 1]) &&
                          (is_digit(text_[next_.first]) || text_[next_.first] == U'$');
    switch (text_[lexeme_.first]) {
      case U',':
      case U';':
      case U'!':
      case U'?':
      case U'。':
        return true;
      case U'.':
        return lexeme_.size() > 1 ||
               full_stops::ends_sentence(text_, earlier_, last_, lexeme_, next_);
      case U'…':  // half of a Chinese ellipsis is a hesitation
        return lexeme_.size() > 1 || last_.kind != han || next_.kind != han || blank_after;
      case U'~':
        return !in_range && (last_.kind == han ? !is_digit(text_[lexeme_.end])
                                               : !blank_before && (blank_after || in_chinese));
      case U'—':
        return !in_range && !in_chinese && (blank_after || text_.typed(lexeme_.first) != U'–');
      case U'-':  // but not "pre- and post-war"
        if (in_range || (in_chinese && !blank_after)) return false;
        return lexeme_.size() > 1 ||
               (blank_after && (blank_before || !(text_.reads(next_.first, U"and ") ||
                                                  text_.reads(next_.first, U"or "))));
      default:
        return false;
    }
  }

  // People put an emoji in place of a full stop, but also of a word: "I ❤ it".
  bool emoji_ends_clause(Index words) const {
    if (next_.kind == han) return words > 2;
    if (!next_.is_word() || words < 2) return false;
    return full_stops::is_subject(text_, next_) ||
           (is_capital(text_[next_.first]) &&
            (words > 2 || full_stops::opens_sentence(text_, next_)));
  }

  // The lexeme's value, if it is one or two digits, or else 0.
  int number() const {
    int value = 0;
    for (const char32_t digit : text_.slice(lexeme_.first, lexeme_.end)) {
      if (!is_digit(digit)) return 0;
      value = 10 * value + static_cast<int>(digit - U'0');
    }
    return value;
  }

  // "1." or "b)" at the start of a line, "1." where a list may start, or its next number.
  bool is_list_number(Index words) {
    if (next_.first != lexeme_.end || next_.size() != 1 || lexeme_.kind != word) return false;
    const char32_t sign = text_[next_.first];
    if (!among(sign, U".)、") && !(text_.typed(next_.first) == U'，' && !words)) return false;
    const Index item = next_.end + (text_[next_.end] == U' ');
    if (text_.kind(item) == CharacterKind::none || is_line_break(text_[item])) return false;
    const int value = number();
    if (ends_line(last_)) {
      const bool roman = text_.reads(lexeme_.first, U"ii") || text_.reads(lexeme_.first, U"iv");
      return value || roman || (lexeme_.size() == 1 && item > next_.end);
    }
    if (value == 1 && (!words || last_.form == U":")) {
      list_number_ = 0;
      return true;
    }
    const bool stands_apart = lexeme_.first > last_.end || last_.kind == han;
    return list_number_ && value == list_number_ + 1 && (!words || stands_apart);
  }

  // Informal Chinese has blanks for commas. Text with a blank after every word does not.
  bool blank_ends_clause() {
    if (!blanks_cut_) {
      Index characters = 0, runs = 0;
      for (Index at = 0; at < text_.size(); ++at) {
        const bool is_han = text_.kind(at) == CharacterKind::han;
        characters += is_han;
        runs += is_han && text_.kind(at - 1) != CharacterKind::han;
      }
      blanks_cut_ = 2 * characters >= 5 * runs;
    }
    return *blanks_cut_ && last_.size() + lexeme_.size() > 3;
  }

  PlainText text_;
  Scanner scanner_{text_};
  Lexeme earlier_, last_, lexeme_, next_;  // the one being read is lexeme_
  int list_number_ = 0;                    // of the last item of a list
  bool quoting_ = false;
  std::optional<bool> blanks_cut_;
};

// numbers[i] = the clause that holds most of parts[i], a start and an end.
inline void number_clauses(const Source& text, bool by_lines, View<const Index> parts,
                           Index* numbers) {
  if (!parts.rows) return;
  const std::vector<TextSpan> clauses = ClauseSplitter(text).split(by_lines);
  for (Index i = 0; i < parts.rows; ++i) {
    const Index start = parts[i][0], end = parts[i][1];
    const auto overlap = [=](TextSpan one) {
      return std::min(end, one.end) - std::max(start, one.start);
    };
    const auto after = [&](Index at) {
      return std::ranges::upper_bound(clauses, at, {}, &TextSpan::start);
    };
    const auto first = after(start) - (after(start) != clauses.begin());
    const auto best = std::ranges::max_element(first, std::max(first, after(end - 1)), {}, overlap);
    numbers[i] = best - clauses.begin();
  }
}

}  // namespace ecpe
