// Python strings to numbers: words to rows of the word table, and to rows of the word vectors.
// These keep the GIL, which is what guards their tables.
#include "module.h"
#include "text/pieces.h"

namespace ecpe::bindings {
namespace {

using py::handle;

// The string's code points, valid until `buffer` is next used.
Word letters_of(handle string, std::u32string& buffer) {
  require(PyUnicode_Check(string.ptr()), "a word must be a string");
  const Py_ssize_t size = PyUnicode_GetLength(string.ptr());
  buffer.resize(size);
  if (!PyUnicode_AsUCS4(string.ptr(), reinterpret_cast<Py_UCS4*>(buffer.data()), size, 0)) {
    throw py::error_already_set();
  }
  return buffer;
}

py::str string_of(Word word) {
  PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, word.data(), word.size());
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

Lexicon numbered(const py::iterable& words, std::int32_t first) {
  Lexicon lexicon;
  std::u32string buffer;
  for (const handle word : words) lexicon.set(letters_of(word, buffer), first++);
  return lexicon;
}

bool is_common_han(char32_t letter) { return letter >= 0x4e00 && letter <= 0x9fff; }
bool is_space(char32_t letter) { return !is_common_han(letter) && Py_UNICODE_ISSPACE(letter); }

// Which row of the word table each word has, and whether it was met in training.
class WordIndex {
 public:
  WordIndex(const py::iterable& seen, std::int32_t capacity)
      : seen_(numbered(seen, 0)), capacity_(capacity) {
    require(capacity >= 0 && capacity < 1 << 24, "the capacity is out of range");
  }

  void add(const py::list& words, std::int32_t first_row) {
    require(first_row >= 0 && first_row + py::len(words) <= std::size_t(capacity_), "no such rows");
    std::u32string buffer;
    for (const handle string : words) {
      const Word word = letters_of(string, buffer);
      rows_.set(word, entry(word, first_row++));
    }
  }

  py::tuple look_up(const py::list& texts, std::int32_t room) const {
    require(room >= 0 && room <= capacity_, "the room is out of range");
    std::vector<Index> ids, clauses{0}, documents{0};
    std::vector<std::pair<Word, std::uint32_t>> words;
    std::u32string buffer;
    Lexicon fresh;
    py::list fresh_words, coverages;
    for (const handle string : texts) {
      const Word text = letters_of(string, buffer);
      words.clear();
      for (std::size_t at = 0, start = 0; at <= text.size(); ++at) {
        const char32_t letter = at < text.size() ? text[at] : U'\n';
        if (!is_space(letter)) continue;
        if (at > start) {
          const Word word = text.substr(start, at - start);
          rows_.prefetch_slot(words.emplace_back(word, Lexicon::hash(word)).second);
        }
        start = at + 1;
        if (letter == U'\n') clauses.push_back(ids.size() + words.size());
      }
      documents.push_back(clauses.size() - 1);

      for (const auto& [word, code] : words) rows_.prefetch_entry(code);
      Index lettered = 0, seen = 0;
      for (const auto& [word, code] : words) {
        std::int32_t found = rows_.find(word, code);
        if (found == Lexicon::kAbsent) found = fresh.find(word, code);
        if (found == Lexicon::kAbsent) {
          require(py::len(fresh_words) < 1 << 28, "too many words");
          found = entry(word, capacity_ - room + static_cast<std::int32_t>(py::len(fresh_words)));
          fresh.set(word, found);
          fresh_words.append(string_of(word));
        }
        ids.push_back(found >> 2);
        lettered += found >> 1 & 1;
        seen += found & 1;
      }
      if (words.empty()) {
        coverages.append(py::none());
      } else {
        coverages.append(lettered ? static_cast<double>(seen) / lettered : 1.0);
      }
    }
    return py::make_tuple(array_of(ids), array_of(clauses), array_of(documents), fresh_words,
                          coverages);
  }

 private:
  // The row, then two bits: the word has a letter; it has one and was met in training.
  std::int32_t entry(Word word, std::int32_t row) const {
    const bool lettered = std::any_of(word.begin(), word.end(), [](char32_t letter) {
      return is_common_han(letter) || Py_UNICODE_ISALPHA(letter);
    });
    return row << 2 | lettered << 1 | (lettered && seen_.find(word) != Lexicon::kAbsent);
  }

  const Lexicon seen_;
  Lexicon rows_;
  const std::int32_t capacity_;
};

// Which rows of the vectors' table make each word: its own, or else those of its pieces.
class Speller {
 public:
  Speller(const py::list& pieces, const py::list& words, std::size_t shortest, std::size_t longest)
      : pieces_(numbered(pieces, 0)),
        words_(numbered(words, static_cast<std::int32_t>(py::len(pieces)))),
        shortest_(shortest),
        longest_(longest) {}

  py::tuple spell(const py::list& words, handle chunks) const {
    std::vector<Index> ids, offsets{0};
    std::u32string buffer;
    py::list unknown;
    for (const handle string : words) {
      const Word word = letters_of(string, buffer);
      if (const std::int32_t own = words_.find(word); own != Lexicon::kAbsent) {
        ids.push_back(own);
      } else if (chunks.is_none()) {
        each_ngram(word, shortest_, longest_, [&](Word ngram) {
          if (const std::int32_t id = pieces_.find(ngram); id != Lexicon::kAbsent)
            ids.push_back(id);
        });
      } else if (std::all_of(word.begin(), word.end(), is_common_han)) {
        for (std::size_t at = 0; at < word.size(); ++at)
          match_pieces(word.substr(at, 1), pieces_, ids);
      } else if (std::all_of(word.begin(), word.end(), is_plain)) {
        match_pieces(word, pieces_, ids);
      } else {
        for (const handle chunk : chunks(string))
          match_pieces(letters_of(chunk, buffer), pieces_, ids);
      }
      if (static_cast<Index>(ids.size()) == offsets.back()) unknown.append(offsets.size() - 1);
      offsets.push_back(ids.size());
    }
    return py::make_tuple(array_of(ids), array_of(offsets), unknown);
  }

 private:
  static bool is_plain(char32_t letter) {
    return (letter >= U'a' && letter <= U'z') || (letter >= U'0' && letter <= U'9');
  }

  const Lexicon pieces_, words_;
  const std::size_t shortest_, longest_;
};

py::list ngrams(handle word, std::size_t shortest, std::size_t longest) {
  py::list found;
  std::u32string buffer;
  each_ngram(letters_of(word, buffer), shortest, longest,
             [&](Word ngram) { found.append(string_of(ngram)); });
  return found;
}

}  // namespace

void bind_words(py::module_& module) {
  py::class_<WordIndex>(module, "WordIndex", py::module_local())
      .def(py::init<py::iterable, std::int32_t>())
      .def("add", &WordIndex::add)
      .def("look_up", &WordIndex::look_up);
  py::class_<Speller>(module, "Speller", py::module_local())
      .def(py::init<py::list, py::list, std::size_t, std::size_t>())
      .def("spell", &Speller::spell);
  module.def("ngrams", ngrams);
}

}  // namespace ecpe::bindings
