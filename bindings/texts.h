// Python strings as the text code reads and writes them.
#pragma once

#include "arrays.h"
#include "gil.h"
#include "text/lexicon.h"
#include "text/source.h"

namespace ecpe::bindings {

// Valid, with or without the GIL, while the string lives.
inline Source source_of(py::handle string) {
  require(PyUnicode_Check(string.ptr()), "a text or word must be a string");
  const Py_ssize_t size = PyUnicode_GetLength(string.ptr());
  require(size < 1 << 28, "the string is too long");
  return {PyUnicode_DATA(string.ptr()), static_cast<int>(PyUnicode_KIND(string.ptr())), size};
}

// Keeps the strings alive, since another thread could empty their list while the GIL is released.
struct Sources {
  explicit Sources(const py::iterable& strings) : held(strings) {
    texts.reserve(held.size());
    for (const py::handle string : held) characters += texts.emplace_back(source_of(string)).size;
  }

  py::tuple held;
  std::vector<Source> texts;
  Index characters = 0;
};

inline WordList words_of(py::handle strings) {
  WordList words;
  for (const py::handle string : strings) {
    const Source source = source_of(string);
    source.visit([&](const auto* codes) { words.push_back(codes, source.size); });
  }
  return words;
}

inline py::str string_of(Word word) {
  PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, word.data(), word.size());
  if (!string) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(string);
}

inline py::list strings_of(const WordList& words) {
  py::list strings(words.size());
  for (std::size_t at = 0; at < words.size(); ++at) strings[at] = string_of(words[at]);
  return strings;
}

// An array that takes over the values' memory. With `columns`, it has two axes.
template <class T, class Value>
py::array_t<T> array_owning(std::vector<Value>&& values, py::ssize_t columns = 0) {
  static_assert(sizeof(T) == sizeof(Value));
  auto* owned = new std::vector<Value>(std::move(values));
  const py::capsule owner(owned, [](void* held) { delete static_cast<std::vector<Value>*>(held); });
  const auto size = static_cast<py::ssize_t>(owned->size());
  const auto* data = reinterpret_cast<const T*>(owned->data());
  return columns ? py::array_t<T>({size / columns, columns}, data, owner)
                 : py::array_t<T>(size, data, owner);
}

// Runs `work`, without the GIL unless the job is so small that taking it back could cost more.
template <class Work>
void run_unlocked(Index characters, const Work& work) {
  if (characters < 512) return work();
  const WithoutGil unlocked;
  work();
}

}  // namespace ecpe::bindings
