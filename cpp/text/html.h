// The HTML that is left in scraped text: entities and tags.
#pragma once

#include <string>

#include "text/characters.h"
#include "text/lexicon.h"
#include "text/source.h"

namespace ecpe::html {

// The character that some markup stands for, or 0 for none, and where the markup ends.
struct Markup {
  char32_t code = 0;
  Index end = 0;  // 0 if it was no markup after all
};

inline const Lexicon kEntities = [] {
  Lexicon entities(
      U"nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
      U"plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest "
      U"Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute "
      U"Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc "
      U"Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute "
      U"ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide "
      U"oslash ugrave uacute ucirc uuml yacute thorn yuml",
      0xa0);
  constexpr std::pair<Word, char32_t> kOthers[] = {
      {U"amp", U'&'},    {U"AMP", U'&'},    {U"lt", U'<'},     {U"LT", U'<'},     {U"gt", U'>'},
      {U"GT", U'>'},     {U"quot", U'"'},   {U"QUOT", U'"'},   {U"apos", U'\''},  {U"lsquo", U'‘'},
      {U"rsquo", U'’'},  {U"ldquo", U'“'},  {U"rdquo", U'”'},  {U"hellip", U'…'}, {U"ndash", U'–'},
      {U"mdash", U'—'},  {U"bull", U'•'},   {U"euro", U'€'},   {U"trade", U'™'},  {U"hearts", U'♥'},
      {U"ensp", U' '},   {U"emsp", U' '},   {U"thinsp", U' '}, {U"rarr", U'→'},   {U"larr", U'←'},
      {U"zwj", kJoiner}, {U"zwnj", 0x200c}, {U"lrm", 0x200e},  {U"rlm", 0x200f}};
  for (const auto& [name, code] : kOthers) entities.set(name, code);
  return entities;
}();

// Only known names are tags, since people also write <sigh>.
inline const Lexicon kBlockTags(
    U"br p div li ul ol tr table h1 h2 h3 h4 h5 h6 hr blockquote pre dd dt dl section article "
    U"header footer title body html head");
inline const Lexicon kCellTags(U"td th img");
inline const Lexicon kInlineTags(
    U"a b i u s em strong span font small big sub sup code mark del ins strike abbr cite q tt "
    U"center tbody thead wbr meta link");

// Reads letters and digits from `at`, as many as a name may have.
inline std::u32string name_at(const Source& text, Index& at) {
  std::u32string name;
  while (name.size() < 12 && is_ascii_alphanumeric(text[at])) name += text[at++];
  return name;
}

inline char32_t numbered_character(Word digits) {
  const bool hexadecimal = !digits.empty() && lower(digits[0]) == U'x';
  const unsigned base = hexadecimal ? 16 : 10;
  std::uint64_t code = 0;
  for (const char32_t digit : digits.substr(hexadecimal)) {
    const unsigned value = is_digit(digit) ? digit - U'0' : lower(digit) - U'a' + 10;
    if (value >= base) return 0;
    code = code * base + value;
  }
  if (code == 133) return U'…';  // HTML reads these numbers as Windows-1252
  if (code >= 145 && code <= 151) return U"‘’“”•–—"[code - 145];
  return code <= 0x10ffff ? static_cast<char32_t>(code) : 0;
}

// The entity whose name starts at `at`, after its &.
inline Markup entity_named(const Source& text, Index at) {
  const bool numbered = text[at] == U'#';
  at += numbered;
  const std::u32string name = name_at(text, at);
  if (text[at] != U';') return {};
  const char32_t code = numbered ? numbered_character(name) : std::max(kEntities.find(name), 0);
  return code ? Markup{code, at + 1} : Markup{};
}

// The entity at an &. Text is often escaped twice, as in &amp;quot;.
inline Markup entity(const Source& text, Index at) {
  Markup found = entity_named(text, at + 1);
  while (found.code == U'&') {
    const Markup inner = entity_named(text, found.end);
    if (!inner.end) break;
    found = inner;
  }
  return found;
}

// The tag whose < ends at `at`. Its brackets may be escaped. No search passes the next <, so
// that all of them together take linear time.
inline Markup tag(const Source& text, Index at) {
  const bool comment = text[at] == U'!' && text[at + 1] == U'-' && text[at + 2] == U'-';
  char32_t code = 0;
  if (!comment) {
    at += text[at] == U'/';
    std::u32string name = name_at(text, at);
    for (char32_t& letter : name) letter = lower(letter);
    code = kBlockTags.has(name) ? U'\n' : kCellTags.has(name) ? U' ' : 0;
    if (!code && !kInlineTags.has(name)) return {};
  }
  bool has_words = false, has_attribute = comment;  // "a <b and c> d" has no tag
  while (at < text.size) {
    Markup next = text[at] == U'&' ? entity(text, at) : Markup{};
    if (!next.end) next = {text[at], at + 1};
    if (next.code == U'<') break;
    if (next.code == U'>') return has_attribute || !has_words ? Markup{code, next.end} : Markup{};
    has_attribute |= next.code == U'=';
    has_words |= next.code != U'/' && !is_space(next.code);
    at = next.end;
  }
  return {};
}

}  // namespace ecpe::html
