// English contractions, however they are typed: don't, dont, don ' t and do n't are all "do not".
#pragma once

#include <bitset>
#include <string>

#include "text/plain_text.h"

namespace ecpe::contractions {

// These are contractions even with no apostrophe, unlike "its", "well" and "were".
constexpr Word kUnmistakableList =
    U"dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt wont wouldnt shant "
    U"shouldnt mustnt neednt mightnt aint cannot im ive youre youve youll youd hes shes weve "
    U"theyre theyve theyll theyd itll thats theres whats wouldve couldve shouldve";
inline const Lexicon kUnmistakable(kUnmistakableList);
// After any other word, 's may be a possessive.
inline const Lexicon kPronouns(U"i you he she it we they that this there here what who where how");
inline const Lexicon kPlurals(U"you we they");

struct Ending {
  Word typed, meaning;
};
constexpr Ending kEndings[] = {{U"not", U"not"}, {U"nt", U"not"},  {U"t", U"not"},
                               {U"re", U"are"},  {U"ve", U"have"}, {U"ll", U"will"},
                               {U"m", U"am"},    {U"d", U"would"}, {U"s", U"is"}};
constexpr Word kPossessive = U"'s";

// A few letters in lower case, without any marks and blanks among them.
class Letters {
 public:
  Letters(const PlainText& text, Index first, Index end) {
    for (; first < end && size_ < std::size(letters_); ++first) {
      if (text.is_alphanumeric(first)) letters_[size_++] = lower(text[first]);
    }
  }
  operator Word() const { return {letters_, size_}; }

 private:
  char32_t letters_[12];
  std::size_t size_ = 0;
};

// The end of the ending that follows the word from `first` up to `end`, or 0.
inline Index ending_after(const PlainText& text, Index first, Index end) {
  const bool blank_before = text[end] == U' ';
  Index at = end + blank_before;
  if (text[at] != U'\'') {
    if (blank_before && text[at + 1] == U'\'') {
      return text.reads(at, U"n't") && !text.is_alphanumeric(at + 3) ? at + 3 : 0;
    }
    if ((text[end - 1] | 32) != U'n') return 0;
    at += !blank_before && among(text[at], U";\"");  // the keys beside the apostrophe
    const bool lone_t =
        at > end && text.reads(at, U"t") && !text.is_alphanumeric(at + 1) && text[at + 1] != U'-';
    return lone_t && kUnmistakable.has(Letters(text, first, at + 1)) ? at + 1 : 0;
  }
  const bool blank_after = text[++at] == U' ';
  at += blank_after;
  for (const auto& [typed, meaning] : kEndings) {
    const Index stop = at + static_cast<Index>(typed.size());
    if (typed == U"not" || !text.reads(at, typed) || text.is_alphanumeric(stop)) continue;
    if (meaning == U"not") {
      const bool regular = typed == U"t" && text.reads(end - 1, U"n") && end - first > 1;
      return (regular && stop == end + 2) || kUnmistakable.has(Letters(text, first, stop)) ? stop
                                                                                           : 0;
    }
    if (!blank_before && !blank_after) return stop;
    if (text[stop] == U'\'') return 0;  // size 'M'
    return kPronouns.has(Letters(text, first, end)) || (blank_before && typed == U"s") ? stop : 0;
  }
  return 0;
}

// A bit for the length and outer letters of each, which spares most words the lookup.
inline std::size_t outline(Word word) {
  return (word.size() & 7) << 10 | (word.front() & 31) << 5 | (word.back() & 31);
}
inline const std::bitset<1 << 13> kOutlines = [] {
  std::bitset<1 << 13> outlines;
  each_listed(kUnmistakableList, [&](Word word) { outlines.set(outline(word)); });
  return outlines;
}();

inline bool is_unmistakable(Word word) {
  return kOutlines[outline(word)] && kUnmistakable.has(word);
}

// The word before or after a place, across one blank.
inline Letters word_before(const PlainText& text, Index at) {
  const Index end = at - (text[at - 1] == U' ');
  for (at = end; at > end - 5 && text.is_alphanumeric(at - 1);) --at;
  return {text, at, end};
}
inline bool is_perfect_tense(const PlainText& text, Index at) {
  return (text.reads(at, U" been") && !text.is_alphanumeric(at + 5)) || text.reads(at, U" got ");
}

// Calls take(word, first, end) for each word that a contraction stands for. `scratch` is memory.
template <class Take>
void spell_out(const PlainText& text, Index first, Index end, std::u32string& scratch,
               const Take& take) {
  struct Part {
    Word meaning;
    Index first, end;
  };
  Part endings[3];
  int count = 0;
  for (bool more = true; more && count < 3;) {  // from the last ending backwards
    Index start = end;
    while (start > first && text.is_alphanumeric(start - 1)) --start;
    const Letters last(text, start, end);
    const bool apart = start > first;
    if (!apart && !kUnmistakable.has(last)) break;
    const Ending* ending = std::ranges::find_if(kEndings, [&](const Ending& one) {
      return apart ? Word(last) == one.typed : Word(last).ends_with(one.typed);
    });
    if (ending == std::end(kEndings)) break;
    start = end - static_cast<Index>(ending->typed.size());
    if (ending->typed == U"t") {  // the n belongs to it
      while (!text.is_alphanumeric(--start)) continue;
    }
    Index stem_end = start;
    while (stem_end > first && !text.is_alphanumeric(stem_end - 1)) --stem_end;
    if (stem_end == first) break;
    endings[count++] = {ending->meaning, stem_end + (text[stem_end] == U' '), end};
    end = stem_end;
    more = apart;
  }
  scratch.clear();
  for (Index at = first; at < end; ++at) {
    if (text.is_alphanumeric(at)) scratch += lower(text[at]);
  }
  Word stem = scratch;
  if (count && endings[count - 1].meaning == U"not") {
    if (stem == U"ca") stem = U"can";
    if (stem == U"wo") stem = U"will";
    if (stem == U"sha") stem = U"shall";
    if (stem == U"ai") {
      const Letters subject = word_before(text, first);
      stem = Word(subject) == U"i" ? U"am" : kPlurals.has(subject) ? U"are" : U"is";
    }
  }
  take(stem, first, end);
  while (count--) {
    Part part = endings[count];
    if (part.meaning == U"is" && !kPronouns.has(stem)) part.meaning = kPossessive;
    if (part.meaning == U"is" && is_perfect_tense(text, part.end)) part.meaning = U"has";
    take(part.meaning, part.first, part.end);
  }
}

}  // namespace ecpe::contractions
