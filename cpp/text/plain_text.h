// A text as its reader sees it: markup resolved, characters in their plain forms, and invisible
// ones dropped. Every place in it leads back to a place in the user's string.
#pragma once

#include <bit>
#include <vector>

#include "text/html.h"

namespace ecpe {

struct TextSpan {
  Index start, end;
};

class PlainText {
 public:
  // Reading this far beyond either end gives 0, of kind `none`.
  static constexpr Index kMargin = 8;

  // Takes the place of the last text, and reuses its memory.
  void read(const Source& source) {
    source_ = source;
    edits_.clear();
    make_room(source.size);
    size_ = 0;
    source.visit([this](const auto* codes) { read(codes); });
    std::fill_n(codes_ + size_, kMargin, 0);
    std::fill_n(kinds_ + size_, kMargin, CharacterKind::none);
  }

  Index size() const { return size_; }
  char32_t operator[](Index at) const { return codes_[at]; }
  CharacterKind kind(Index at) const { return kinds_[at]; }
  bool is_alphanumeric(Index at) const { return kinds_[at] == CharacterKind::alphanumeric; }
  Word slice(Index first, Index end) const { return Word(codes_ + first, end - first); }

  // The end of the run of characters of the kind at `at`, found eight at a time.
  Index run_end(Index at) const {
    static_assert(std::endian::native == std::endian::little);
    const std::uint64_t same = static_cast<std::uint8_t>(kinds_[at]) * 0x0101010101010101;
    for (std::uint64_t eight;; at += 8) {
      std::memcpy(&eight, kinds_ + at, 8);
      if (eight != same) return at + std::countr_zero(eight ^ same) / 8;
    }
  }

  // Whether these lower-case letters, at most kMargin, stand at `at` in either case.
  bool reads(Index at, Word letters) const {
    for (const char32_t letter : letters) {
      if (lower(codes_[at++]) != letter) return false;
    }
    return true;
  }

  // Where the characters from `first` up to `end` are in the user's string.
  TextSpan span(Index first, Index end) const {
    if (edits_.empty()) return {first, end};
    return {place(first, [=](const Edit& edit) { return edit.plain_end <= first; }),
            place(end, [=](const Edit& edit) { return edit.plain_end - edit.size < end; })};
  }

  // The character before it was made plain, such as ， for a comma.
  char32_t typed(Index at) const {
    const TextSpan where = span(at, at + 1);
    return where.end - where.start == 1 ? source_[where.start] : codes_[at];
  }

 private:
  // The `size` plain characters before `plain_end` stand for another number in the source.
  struct Edit {
    std::int32_t plain_end, size, source_end;
  };

  static constexpr auto kAsciiKinds = [] {
    std::array<CharacterKind, 128> kinds{};  // `none` where there may be more to do
    for (char32_t code = 0; code < 128; ++code) {
      const CharacterKind kind = kind_of_ascii(code);
      if (kind != CharacterKind::invisible && !among(code, U"&<`")) kinds[code] = kind;
    }
    return kinds;
  }();

  template <class Code>
  void read(const Code* codes) {
    const Index end = source_.size;
    for (Index at = 0; at < end;) {
      char32_t* to = codes_ + size_ - at;
      CharacterKind* kinds = kinds_ + size_ - at;
      const Index first = at;
      for (; at < end; ++at) {
        const char32_t code = codes[at];
        const CharacterKind kind = code < 128                ? kAsciiKinds[code]
                                   : kHanRanges[0].has(code) ? CharacterKind::han
                                                             : CharacterKind::none;
        if (kind == CharacterKind::none) break;
        to[at] = code;
        kinds[at] = kind;
      }
      size_ += at - first;
      if (at < end) at = read_special(at);
    }
  }

  // Reads one character or piece of markup, and returns its end.
  Index read_special(Index at) {
    html::Markup next = source_[at] == U'&' ? html::entity(source_, at) : html::Markup{};
    if (!next.end) next = {source_[at], at + 1};
    if (next.code == U'<') {
      if (const html::Markup tag = html::tag(source_, next.end); tag.end) next = tag;
    }
    const char32_t code = plain_form(next.code);
    const CharacterKind kind = kind_of(code);
    const char32_t accented = kAccents.has(code) ? with_accent(codes_[size_ - 1], code) : 0;
    if (accented) {
      codes_[size_ - 1] = accented;
      widen_last(next.end);
    } else if (code >= U'ﬀ' && code <= U'ﬄ') {
      constexpr Word kLigatures[] = {U"ff", U"fi", U"fl", U"ffi", U"ffl"};
      make_room(size_ + 3 + source_.size - at);
      for (const char32_t letter : kLigatures[code - U'ﬀ']) {
        append(letter, kind);
        note(1, next.end);
      }
    } else if (kinds_[size_ - 1] == CharacterKind::emoji && modifies_emoji(code, next.end)) {
      widen_last(next.end);
    } else if (kind == CharacterKind::invisible) {
      note(0, next.end);
    } else {
      append(code, kind);
      if (next.end != at + 1) note(1, next.end);
    }
    joining_ = code == kJoiner ? next.end : -1;
    return next.end;
  }

  // An emoji takes in its skin tone, its style, and the emoji that are joined to it.
  bool modifies_emoji(char32_t code, Index end) const {
    return kSkinTones.has(code) || code == kJoiner || code == 0xfe0e || code == 0xfe0f ||
           (code >= 0xe0020 && code <= 0xe007f) ||
           (joining_ == end - 1 && kind_of(code) == CharacterKind::emoji);
  }

  void append(char32_t code, CharacterKind kind) {
    codes_[size_] = code;
    kinds_[size_++] = kind;
  }

  void note(std::int32_t size, Index source_end) {
    edits_.push_back({std::int32_t(size_), size, std::int32_t(source_end)});
  }

  void widen_last(Index source_end) {
    while (!edits_.empty() && edits_.back().plain_end == size_) edits_.pop_back();
    note(1, source_end);
  }

  template <class Before>
  Index place(Index at, const Before& is_before) const {
    const auto after = std::partition_point(edits_.begin(), edits_.end(), is_before);
    return after == edits_.begin() ? at : after[-1].source_end + at - after[-1].plain_end;
  }

  void make_room(Index size) {
    const std::size_t needed = size + 2 * kMargin;
    if (needed > code_memory_.size()) {
      code_memory_.resize(needed);
      kind_memory_.resize(needed);
    }
    codes_ = code_memory_.data() + kMargin;
    kinds_ = kind_memory_.data() + kMargin;
  }

  Source source_{};
  std::vector<char32_t> code_memory_;
  std::vector<CharacterKind> kind_memory_;
  char32_t* codes_ = nullptr;
  CharacterKind* kinds_ = nullptr;
  Index size_ = 0;
  Index joining_ = -1;  // the end of a joiner that was just read
  std::vector<Edit> edits_;
};

}  // namespace ecpe
