// Strings to tokens, and words to rows of the word table and of the word vectors.
#include "module.h"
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
py::tuple look_up(const WordIndex& index, const py::tuple& texts, std::int32_t room, const Add& add,
                  const Layout& layout) {
  require(room >= 0 && room <= index.capacity(), "the room is out of range");
  const std::vector<Source> sources = sources_of(texts);
  Index characters = 0;
  for (const Source& source : sources) characters += source.size;
  WordLookup lookup(index, room);
  run_unlocked(characters, [&] {
    for (std::size_t at = 0; at < sources.size(); ++at) add(lookup, sources[at], at);
  });
  return py::make_tuple(array_owning<Index>(std::move(lookup.rows)), strings_of(lookup.new_words),
                        array_owning<Index>(std::move(lookup.text_offsets)), layout(lookup),
                        array_owning<double>(std::move(lookup.coverages)),
                        array_owning<std::uint8_t>(std::move(lookup.statuses)));
}

py::tuple look_up_spaced(const WordIndex& index, const py::list& texts, std::int32_t room) {
  return look_up(
      index, py::tuple(texts), room,
      [](WordLookup& lookup, const Source& text, std::size_t) { lookup.add_spaced(text); },
      [](WordLookup& lookup) { return array_owning<Index>(std::move(lookup.clause_offsets)); });
}

py::tuple look_up_raw(const WordIndex& index, const py::list& texts, const std::string& segmented,
                      const VectorIndex* vectors, std::int32_t room) {
  require(segmented.size() == texts.size(), "each text needs one `segmented` flag");
  Tokenizer tokenizer(han_words_of(vectors));
  return look_up(
      index, py::tuple(texts), room,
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
  py::list unknown;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!index.add_rows(words[at], rows)) {
      const WordList chunks = words_of(cut_into_chunks(string_of(words[at])));
      for (std::size_t i = 0; i < chunks.size(); ++i) index.add_pieces(chunks[i], rows);
    }
    if (static_cast<Index>(rows.size()) == offsets.back()) unknown.append(at);
    offsets.push_back(rows.size());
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
  module.def("ngrams", ngrams);
  py::list han_ranges;
  for (const auto [first, last] : kHanRanges) {
    han_ranges.append(py::make_tuple(std::uint32_t{first}, std::uint32_t{last}));
  }
  module.attr("HAN_RANGES") = han_ranges;
}

}  // namespace ecpe::bindings
