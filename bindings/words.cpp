// Strings to tokens, and words to rows of the word table and of the word vectors.
#include "module.h"
#include "text/clause_words.h"
#include "text/clauses.h"
#include "text/vector_index.h"
#include "text/word_index.h"
#include "texts.h"

namespace ecpe {

bool unicode_is_letter(char32_t code) { return Py_UNICODE_ISALPHA(code); }
bool unicode_is_number(char32_t code) { return Py_UNICODE_ISNUMERIC(code); }
char32_t unicode_lower(char32_t code) { return Py_UNICODE_TOLOWER(code); }

}  // namespace ecpe

namespace ecpe::bindings {
namespace {

using py::handle;

const HanWords& han_words_of(const VectorIndex* vectors) {
  static const HanWords none;
  return vectors ? vectors->han_words() : none;
}

py::tuple tokenize(handle text, bool segmented, const VectorIndex* vectors) {
  const Source source = source_of(text);
  Tokenizer tokenizer(han_words_of(vectors));
  WordList tokens;
  std::vector<Index> spans;
  run_unlocked(source.size, [&] {
    tokenizer.each_token(source, segmented, [&](Word token, TextSpan span) {
      tokens.push_back(token);
      spans.insert(spans.end(), {span.start, span.end});
    });
  });
  return py::make_tuple(strings_of(tokens), array_owning<Index>(std::move(spans), 2));
}

py::object clause_spans(handle text, bool by_lines, std::size_t limit) {
  const Source source = source_of(text);
  std::vector<TextSpan> spans;
  run_unlocked(source.size, [&] { spans = ClauseSplitter(source).split(by_lines, limit); });
  if (spans.size() > limit) return py::none();
  py::list pairs(spans.size());
  for (std::size_t at = 0; at < spans.size(); ++at) {
    pairs[at] = py::make_tuple(spans[at].start, spans[at].end);
  }
  return pairs;
}

py::object clauses_at(const py::list& texts, handle offsets, handle spans, bool by_lines) {
  const Sources sources(texts);
  const auto places = matrix<const Index>(spans, "spans", kAny, 2);
  const Ragged groups = ragged(offsets, places.rows);
  require(groups.count == Index(sources.texts.size()), "each text needs an offset");
  const Result<Index> numbers(places.rows);
  run_unlocked(sources.characters, [&] {
    for (Index at = 0; at < groups.count; ++at) {
      const Index first = groups.offsets[at];
      number_clauses(sources.texts[at], by_lines, places.row_range(first, groups.length(at)),
                     numbers.data + first);
    }
  });
  return numbers.array;
}

py::list clause_words(const py::iterable& clauses, bool punctuation, bool keep_case) {
  const Sources sources(clauses);
  ClauseWords words(punctuation, keep_case);
  run_unlocked(sources.characters, [&] {
    for (const Source& clause : sources.texts) words.add(clause);
  });
  return strings_of(words.finish());
}

WordIndex word_index(const py::iterable& seen, std::int32_t capacity) {
  require(capacity >= 0 && capacity < 1 << 20, "the capacity is out of range");
  return {words_of(seen), capacity};
}

void add_words(WordIndex& index, const py::list& words, std::int32_t first_row) {
  require(first_row >= 0 && first_row + words.size() <= std::size_t(index.capacity()),
          "no such rows");
  index.add(words_of(words), first_row);
}

// Calls add(lookup, text, its number) for each text. `layout` picks the spans or clause offsets.
template <class Add, class Layout>
py::tuple look_up(const WordIndex& index, const py::list& texts, std::int32_t room, const Add& add,
                  const Layout& layout) {
  require(room >= 0 && room <= index.capacity(), "the room is out of range");
  const Sources sources(texts);
  WordLookup lookup(index, room);
  run_unlocked(sources.characters, [&] {
    for (std::size_t at = 0; at < sources.texts.size(); ++at) add(lookup, sources.texts[at], at);
  });
  return py::make_tuple(array_owning<Index>(std::move(lookup.rows)), strings_of(lookup.new_words),
                        array_owning<Index>(std::move(lookup.text_offsets)), layout(lookup),
                        array_owning<double>(std::move(lookup.coverages)),
                        array_owning<std::uint8_t>(std::move(lookup.statuses)));
}

py::tuple look_up_spaced(const WordIndex& index, const py::list& texts, std::int32_t room) {
  return look_up(
      index, texts, room,
      [](WordLookup& lookup, const Source& text, std::size_t) { lookup.add_spaced(text); },
      [](WordLookup& lookup) { return array_owning<Index>(std::move(lookup.clause_offsets)); });
}

py::tuple look_up_raw(const WordIndex& index, const py::list& texts, const std::string& segmented,
                      const VectorIndex* vectors, std::int32_t room) {
  require(segmented.size() == texts.size(), "each text needs one `segmented` flag");
  Tokenizer tokenizer(han_words_of(vectors));
  return look_up(
      index, texts, room,
      [&](WordLookup& lookup, const Source& text, std::size_t at) {
        lookup.add_raw(text, segmented[at], tokenizer);
      },
      [](WordLookup& lookup) { return array_owning<Index>(std::move(lookup.spans), 2); });
}

VectorIndex vector_index(handle pieces, handle words, const py::dict& aliases, std::size_t shortest,
                         std::size_t longest) {
  try {
    return {words_of(pieces),  words_of(words),
            words_of(aliases), words_of(aliases.attr("values")()),
            shortest,          longest};
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

py::tuple rows_of(const VectorIndex& index, const py::list& strings, handle cut_into_chunks) {
  const WordList words = words_of(strings);
  std::vector<Index> rows, offsets{0};
  run_unlocked(8 * words.size(), [&] {
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (!index.add_rows(words[at], rows)) {
        const py::gil_scoped_acquire locked;  // few words need Python's Unicode tables
        const WordList chunks = words_of(cut_into_chunks(string_of(words[at])));
        for (std::size_t i = 0; i < chunks.size(); ++i) index.add_pieces(chunks[i], rows);
      }
      offsets.push_back(rows.size());
    }
  });
  py::list unknown;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (offsets[at] == offsets[at + 1]) unknown.append(at);
  }
  return py::make_tuple(array_owning<Index>(std::move(rows)),
                        array_owning<Index>(std::move(offsets)), unknown);
}

py::list ngrams(handle word, std::size_t shortest, std::size_t longest) {
  WordList found;
  each_ngram(words_of(py::make_tuple(word))[0], shortest, longest,
             [&](Word ngram) { found.push_back(ngram); });
  return strings_of(found);
}

}  // namespace

void bind_words(py::module_& module) {
  py::class_<VectorIndex>(module, "VectorIndex", py::module_local())
      .def(py::init(&vector_index))
      .def("rows_of", rows_of);
  py::class_<WordIndex>(module, "WordIndex", py::module_local())
      .def(py::init(&word_index))
      .def("add", add_words)
      .def("look_up_spaced", look_up_spaced)
      .def("look_up_raw", look_up_raw);
  module.def("tokenize", tokenize);
  module.def("clause_spans", clause_spans);
  module.def("clauses_at", clauses_at);
  module.def("clause_words", clause_words);
  module.def("ngrams", ngrams);
  module.def("is_han", [](handle character) { return is_han(source_of(character)[0]); });
}

}  // namespace ecpe::bindings
