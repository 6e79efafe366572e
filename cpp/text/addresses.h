// URLs, e-mail addresses and @handles. Each function returns the end of one, or 0.
#pragma once

#include "text/plain_text.h"

namespace ecpe {

// The longest host name or mailbox that is looked for, which keeps the search linear.
constexpr Index kLongestName = 64;

// None of these is an English word, since "late.it" is two sentences.
inline const Lexicon kTopDomains(U"com org net edu gov io cn uk COM ORG");

// The rest of a URL, less any punctuation that follows it.
inline Index url_end(const PlainText& text, Index at) {
  Index end = at;
  for (; text[at] > U' ' && text[at] < 127 && !among(text[at], U"\"'()<>"); ++at) {
    if (text.is_alphanumeric(at) || text[at] == U'/' || text[at] == U'=') {
      end = at + 1;
    } else if (among(text[at], U",;!") && text.typed(at) != text[at]) {
      break;
    }
  }
  return end;
}

struct Host {
  Index last_part, end;  // `last_part` is 0 unless it has a dot
};

inline Host host_at(const PlainText& text, Index first) {
  Host host{0, first};
  for (Index at = first; at < first + kLongestName; ++at) {
    if (is_ascii_alphanumeric(text[at])) {
      host.end = at + 1;
    } else if (at == first || !among(text[at], U".-") || !is_ascii_alphanumeric(text[at + 1])) {
      break;
    } else if (text[at] == U'.') {
      // The "Then" of "a.com.Then" starts a sentence.
      if (host.last_part && is_capital(text[at + 1]) && !is_capital(text[at + 2])) break;
      host.last_part = at + 1;
    }
  }
  if (host.last_part >= host.end) host.last_part = 0;
  return host;
}

inline Index url_at(const PlainText& text, Index at) {
  for (const Word start : {U"http://", U"https://", U"ftp://", U"www."}) {
    const Index rest = at + static_cast<Index>(start.size());
    if (text.reads(at, start) && text.is_alphanumeric(rest)) return url_end(text, rest);
  }
  const Host host = host_at(text, at);
  if (!host.last_part || text.is_alphanumeric(host.end)) return 0;
  const Word domain = text.slice(host.last_part, host.end);
  const bool has_path = text[host.end] == U'/' && text.is_alphanumeric(host.end + 1);
  if (has_path && domain.size() > 1 && std::ranges::all_of(domain, is_ascii_letter) &&
      !is_capital(domain[0]) && !is_digit(text[at])) {
    return url_end(text, host.end);
  }
  return kTopDomains.has(domain) ? host.end : 0;
}

inline Index email_at(const PlainText& text, Index first) {
  Index at = first;
  while (at < first + kLongestName &&
         (is_ascii_alphanumeric(text[at]) ||
          (among(text[at], U"._-+") && is_ascii_alphanumeric(text[at + 1])))) {
    ++at;
  }
  if (text[at] != U'@') return 0;
  const Host host = host_at(text, at + 1);
  return host.last_part && is_ascii_letter(text[host.last_part]) ? host.end : 0;
}

inline Index handle_at(const PlainText& text, Index first) {
  if (text.is_alphanumeric(first - 1) || is_digit(text[first + 1])) return 0;
  Index at = first + 1;
  while (text.is_alphanumeric(at) || text[at] == U'_') ++at;
  if (at > first + 1) return at;
  // Chinese has no spaces, so only a blank or a colon soon after shows where a name ends.
  constexpr Index kLongestHanName = 8;
  while (at <= first + kLongestHanName && text.kind(at) == CharacterKind::han) ++at;
  return at > first + 1 && (text.kind(at) == CharacterKind::blank || text[at] == U':') ? at : 0;
}

}  // namespace ecpe
