// Whether a dot ends a sentence, or belongs to an abbreviation, an initial or a file's name.
#pragma once

#include "text/scanner.h"

namespace ecpe::full_stops {

using contractions::Letters;

// Words that start many sentences and few names.
inline const Lexicon kSubjects(U"i im ive we they he she");
inline const Lexicon kOpeners(
    U"it its you the this that these those there my our his her their your a an but so then now "
    U"when after if what why how who no not never yes also however still very please thanks since "
    U"because although unfortunately everyone everything nobody nothing all as at in on for and "
    U"do did is was just");

inline const Lexicon kNeverLast(U"vs cf viz approx esp incl");
inline const Lexicon kTitles(U"mr mrs dr prof mme messrs");
// Without a capital these are other words.
inline const Lexicon kCapitalTitles(
    U"ms st mt ft rev gen sen gov rep capt sgt lt col maj fr hon pres");
// These may be in the middle of a name.
inline const Lexicon kInNames(U"inc ltd co corp bros jr sr dept univ assn govt natl intl asst al");
inline const Lexicon kShortForms(
    U"etc ave rd blvd apt appt acct amt est ext misc avg pkg qty tel ref lb lbs oz ft sq yr yrs hr "
    U"hrs mins secs mos wks pt pts tsp tbsp jan feb apr jun jul aug sep sept oct nov dec tues "
    U"thurs fri");
inline const Lexicon kBeforeNumbers(
    U"no nos fig figs vol p pp ch sec art mar v ver rm sz ca rs max min");
inline const Lexicon kBeforePlainNo(U"said say says saying was is or told me us them");
// After these a single letter is a thing, as in "an A" and "size M", and nobody's initial.
inline const Lexicon kBeforeLetters(
    U"a an the size plan vitamin grade type class gate option terminal row block section model");
inline const Lexicon kFileTypes(
    U"txt pdf doc docx xls xlsx csv ppt pptx jpg jpeg png gif mp3 mp4 mov zip exe dll apk html htm "
    U"php js py json xml md ini cfg dat sh x tv de fr ca au ru jp info example");

inline bool is_initial(const PlainText& text, const Lexeme& word) {
  return word.size() == 1 && is_letter(text[word.first]) && text[word.end] == U'.';
}

// The word in lower case, without its 's or 'll.
inline Letters stem(const PlainText& text, const Lexeme& word) {
  Index end = word.first;
  while (end < word.end && text.is_alphanumeric(end)) ++end;
  return {text, word.first, end};
}

inline bool is_subject(const PlainText& text, const Lexeme& word) {
  return kSubjects.has(stem(text, word)) && !is_initial(text, word);
}

inline bool opens_sentence(const PlainText& text, const Lexeme& word) {
  return is_subject(text, word) || (kOpeners.has(stem(text, word)) && !is_initial(text, word));
}

// `last` and `next` are on either side of the dot, and `earlier` comes before `last`.
inline bool ends_sentence(const PlainText& text, const Lexeme& earlier, const Lexeme& last,
                          const Lexeme& dot, const Lexeme& next) {
  const bool tight = next.first == dot.end, number = is_digit(text[next.first]);
  if (last.kind != LexemeKind::word || last.end != dot.first) {
    return !(tight && number && (last.end != dot.first || last.form == U"$"));  // .5
  }
  const Letters word(text, last.first, last.end), before(text, earlier.first, earlier.end);
  const bool capital_last = is_capital(text[last.first]), capital = is_capital(text[next.first]);
  const auto opens = [&] { return next.kind == LexemeKind::han || opens_sentence(text, next); };
  const auto clearly_opens = [&] { return capital ? opens() : is_subject(text, next); };

  if (number && kBeforeNumbers.has(word)) return Word(word) == U"no" && kBeforePlainNo.has(before);
  if (tight && !capital && kFileTypes.has(stem(text, next))) return false;
  if (is_initial(text, last)) {
    const bool dotted = text[last.first - 1] == U'.' && text.is_alphanumeric(last.first - 2);
    if (tight && next.size() == 1 && next.is_word() && (text[next.end] == U'.' || !opens())) {
      return false;  // within U.S.A.
    }
    if (dotted) {
      if (text.reads(last.first - 2, U"e.g") || text.reads(last.first - 2, U"i.e")) return false;
      return clearly_opens() || (capital && Word(word) == U"m");  // "p.m. Then", but "U.S. Army"
    }
    if (opens() || kBeforeLetters.has(before) || Word(word) == U"i") return true;
    return !capital_last && !tight && !among(text[last.first], U"jv");
  }
  if (kNeverLast.has(word) || (tight && Word(word) == U"ph")) return false;
  if (kTitles.has(word) || (capital_last && kCapitalTitles.has(word)) || kInNames.has(word)) {
    return clearly_opens();
  }
  if (kShortForms.has(word)) return capital || (opens() && !text.reads(next.first, U"and "));
  return true;
}

}  // namespace ecpe::full_stops
