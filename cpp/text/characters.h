// The kinds of character, and their plain forms.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ecpe {

// Unicode's tables, which the bindings lend from Python.
bool unicode_is_letter(char32_t code);
bool unicode_is_number(char32_t code);
char32_t unicode_lower(char32_t code);

struct CodeRange {
  char32_t first, last;
  constexpr bool has(char32_t code) const { return code >= first && code <= last; }
};

constexpr CodeRange kHanRanges[] = {
    {0x4e00, 0x9fff}, {0x3400, 0x4dbf}, {0xf900, 0xfaff}, {0x20000, 0x323af}};
constexpr CodeRange kSkinTones{0x1f3fb, 0x1f3ff}, kFlagLetters{0x1f1e6, 0x1f1ff};
constexpr CodeRange kAccents{0x300, 0x36f}, kSurrogates{0xd800, 0xdfff};
constexpr char32_t kJoiner = 0x200d, kReplacement = 0xfffd;

template <std::size_t Count>
constexpr bool within(const CodeRange (&ranges)[Count], char32_t code) {
  for (const CodeRange range : ranges) {
    if (range.has(code)) return true;
  }
  return false;
}

constexpr bool among(char32_t code, std::u32string_view codes) {
  for (const char32_t one : codes) {
    if (one == code) return true;
  }
  return false;
}

constexpr bool is_han(char32_t code) { return within(kHanRanges, code); }
constexpr bool is_digit(char32_t code) { return code - U'0' < 10; }
constexpr bool is_ascii_letter(char32_t code) { return (code | 32) - U'a' < 26; }
constexpr bool is_ascii_alphanumeric(char32_t code) {
  return is_ascii_letter(code) || is_digit(code);
}
inline bool is_letter(char32_t code) {
  return code < 128 ? is_ascii_letter(code) : is_han(code) || unicode_is_letter(code);
}
inline char32_t lower(char32_t code) {
  return code < 128 ? code + 32 * (code - U'A' < 26) : unicode_lower(code);
}
inline bool is_capital(char32_t code) { return lower(code) != code; }

constexpr bool is_line_break(char32_t code) {
  return (code >= U'\n' && code <= U'\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

// What Python's str.split cuts at.
constexpr bool is_space(char32_t code) {
  if (code <= U' ') return code >= 0x1c || (code >= U'\t' && code <= U'\r');
  if (code < 0x85 || code > 0x3000) return false;
  return (code >= 0x2000 && code <= 0x200a) ||
         among(code, U"\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000");
}

enum class CharacterKind : std::uint8_t {
  none,  // beyond the text's ends
  blank,
  line_break,
  alphanumeric,
  han,
  mark,
  emoji,
  invisible
};

constexpr CharacterKind kind_of_ascii(char32_t code) {
  using enum CharacterKind;
  if (is_space(code)) return is_line_break(code) ? line_break : blank;
  if (code < U' ' || code == 127) return invisible;
  return is_ascii_alphanumeric(code) ? alphanumeric : mark;
}

inline CharacterKind kind_of(char32_t code) {
  using enum CharacterKind;
  constexpr CodeRange kInvisible[] = {{0x80, 0x9f},     {0xad, 0xad},     {0x200b, 0x200f},
                                      {0x202a, 0x202e}, {0x2060, 0x206f}, {0x20d0, 0x20ff},
                                      {0xfe00, 0xfe0f}, {0xfeff, 0xfeff}, {0xe0000, 0xe01ef}};
  constexpr CodeRange kEmoji[] = {
      {0x231a, 0x23ff}, {0x2600, 0x27bf}, {0x2b00, 0x2bff}, {0x1f000, 0x1faff}};
  // Accents, and the vowel signs of Hebrew, Arabic, India and South-East Asia.
  constexpr CodeRange kPartsOfLetters[] = {kAccents,       {0x591, 0x5bd},  {0x64b, 0x65f},
                                           {0x900, 0x963}, {0x981, 0x109f}, {0x3099, 0x309a}};
  if (code < 128) return kind_of_ascii(code);
  if (is_han(code)) return han;
  if (is_space(code)) return is_line_break(code) ? line_break : blank;
  if (within(kInvisible, code)) return invisible;
  if (within(kEmoji, code)) return emoji;
  return unicode_is_letter(code) || unicode_is_number(code) || within(kPartsOfLetters, code)
             ? alphanumeric
             : mark;
}

// Full-width and ornamental forms as ASCII, and each kind of quote as the straight one.
constexpr char32_t plain_form(char32_t code) {
  if (code >= 0xff01 && code <= 0xff5e) code -= 0xfee0;
  if (code < 128) return code == U'`' ? U'\'' : code;
  if (code >= 0x1d400 && code <= 0x1d6a3) {  // alphabets in bold, italics, script...
    const char32_t place = (code - 0x1d400) % 52;
    return place < 26 ? U'A' + place : U'a' + place - 26;
  }
  if (kSurrogates.has(code)) return kReplacement;
  constexpr std::u32string_view kForms = U"‘’‚‛´ʼʹ′“”„‟″‐‑−–―﹐﹔﹕﹖﹗﹒｡､〜⋯";
  constexpr std::u32string_view kPlain = U"''''''''\"\"\"\"\"---——,;:?!.。、~…";
  static_assert(kForms.size() == kPlain.size());
  const std::size_t at = kForms.find(code);
  return at == kForms.npos ? code : kPlain[at];
}

// The one character for a Latin letter and an accent typed after it, or 0.
constexpr char32_t with_accent(char32_t letter, char32_t accent) {
  // The accent, then each letter without it and with it.
  constexpr std::u32string_view kRows[] = {U"\u0300aàeèiìoòuùAÀEÈIÌOÒUÙ",
                                           U"\u0301aáeéiíoóuúyýAÁEÉIÍOÓUÚYÝ",
                                           U"\u0302aâeêiîoôuûAÂEÊIÎOÔUÛ",
                                           U"\u0303aãnñoõAÃNÑOÕ",
                                           U"\u0308aäeëiïoöuüyÿAÄEËIÏOÖUÜ",
                                           U"\u030aaåAÅ",
                                           U"\u0327cçCÇ"};
  for (const std::u32string_view row : kRows) {
    for (std::size_t at = 1; row[0] == accent && at < row.size(); at += 2) {
      if (row[at] == letter) return row[at + 1];
    }
  }
  return 0;
}

}  // namespace ecpe
