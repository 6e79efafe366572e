// Faces made of marks and letters.
#pragma once

#include "text/plain_text.h"

namespace ecpe {

struct Emoticon {
  Index end = 0;   // 0 if there is none
  Word form = {};  // one for all the ways to type it
};

// :) ;-) =D :'(((
inline Emoticon sideways_face(const PlainText& text, Index at) {
  const char32_t eyes = text[at++];
  const bool tear = text[at] == U'\'';
  at += tear;
  at += text[at] == U'-';
  const char32_t mouth = text[at];
  if (!among(mouth, U")(DPpOo/\\|][*")) return {};
  const bool wide = text.typed(at) != mouth;
  while (text[at] == mouth) ++at;
  // As in "note:(see below)" and "re:Peter".
  const bool opens_words = text.is_alphanumeric(at) || text[at] == U'$' ||
                           (text.kind(at) == CharacterKind::han && (wide || mouth != U'('));
  if (opens_words && mouth != U')') return {};
  switch (mouth) {
    case U')':
    case U']':
      return {at, eyes == U';' ? U";)" : U":)"};
    case U'(':
    case U'[':
      return {at, tear ? U":'(" : U":("};
    case U'D':
      return {at, U":d"};
    case U'P':
    case U'p':
      return {at, U":p"};
    case U'O':
    case U'o':
      return {at, U":o"};
    case U'*':
      return {at, U":*"};
    default:
      return {at, U":/"};
  }
}

// ^_^ T_T >.< -__-
inline Emoticon upright_face(const PlainText& text, Index at) {
  const char32_t left = lower(text[at++]), mouth = text[at];
  if (left == U'^' && mouth == U'^') {
    while (text[at] == U'^') ++at;
    return {at, U"^_^"};
  }
  if (mouth == U'_') {
    while (text[at] == U'_') ++at;
  } else if ((mouth == U'.' && among(left, U"^>-t")) || (left == U'^' && among(mouth, U"-oOω")) ||
             (left == U't' && mouth == U'^')) {
    ++at;
  } else {
    return {};
  }
  const char32_t right = lower(text[at++]);
  if (right != (left == U'>' ? U'<' : left)) return {};
  if (is_ascii_letter(left) && (text.is_alphanumeric(at) || text[at] == U'.')) return {};
  if (left == U'^') return {at, U"^_^"};
  if (among(left, U"t;╥ㄒ")) return {at, U"t_t"};
  if (among(left, U">x")) return {at, U">_<"};
  if (among(left, U"-=")) return {at, U"-_-"};
  if (among(left, U"o@⊙")) return {at, U"o_o"};
  return {};
}

inline Emoticon emoticon_at(const PlainText& text, Index at) {
  const char32_t first = text[at];
  if (first == U'<') {  // but not "<30" or "2<3"
    const bool broken = text[at + 1] == U'/';
    Index end = at + 1 + broken;
    if (text[end] != U'3' || is_digit(text[at - 1])) return {};
    while (text[end] == U'3') ++end;
    const bool goes_on =
        text.is_alphanumeric(end) || (text[end] == U'.' && is_digit(text[end + 1]));
    return goes_on ? Emoticon{} : Emoticon{end, broken ? U"</3" : U"<3"};
  }
  if (first == U':' || first == U';' || first == U'=') {
    if (const Emoticon face = sideways_face(text, at); face.end) return face;
  }
  return upright_face(text, at);
}

}  // namespace ecpe
