// NumPy arrays as checked views. Every fault raises ecpe_fast.InputError.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/memory.h"
#include "types.h"

namespace ecpe::bindings {

namespace py = pybind11;

constexpr Index kAny = -1;

struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

inline std::string size_text(Index size) { return size == kAny ? "any" : std::to_string(size); }

// An array of T with `ndim` axes, whose last axis is contiguous. T is const unless it is written.
template <class T>
py::array checked_array(py::handle object, const char* name, int ndim) {
  using Plain = std::remove_const_t<T>;
  const auto fail = [&](const std::string& cause) { throw InputError(name + cause); };
  if (!py::isinstance<py::array>(object)) fail(" must be a NumPy array");
  auto array = py::reinterpret_borrow<py::array>(object);
  if (!py::isinstance<py::array_t<Plain>>(object)) {
    fail(" must be " + std::string(py::str(py::dtype::of<Plain>())) + ", not " +
         std::string(py::str(array.dtype())));
  }
  if (array.ndim() != ndim) {
    fail(" must have " + std::to_string(ndim) + " axes, not " + std::to_string(array.ndim()));
  }
  constexpr auto size = static_cast<py::ssize_t>(sizeof(T));
  const bool contiguous = array.shape(ndim - 1) < 2 || array.strides(ndim - 1) == size;
  const bool aligned = reinterpret_cast<std::uintptr_t>(array.data()) % size == 0 &&
                       (array.shape(0) < 2 || array.strides(0) % size == 0);
  if (array.size() > 0 && !(contiguous && aligned)) fail(" must have aligned, contiguous rows");
  if (!std::is_const_v<T> && !array.writeable()) fail(" must be writable");
  return array;
}

template <class T>
T* data_of(const py::array& array) {
  return const_cast<T*>(static_cast<const T*>(array.data()));
}

template <class T = const float>
View<T> matrix(py::handle object, const char* name, Index rows = kAny, Index cols = kAny) {
  const py::array array = checked_array<T>(object, name, 2);
  const View<T> view{data_of<T>(array), array.shape(0), array.shape(1),
                     array.strides(0) / static_cast<Index>(sizeof(T))};
  if ((rows != kAny && view.rows != rows) || (cols != kAny && view.cols != cols)) {
    throw InputError(name + (" must have shape (" + size_text(rows)) + ", " + size_text(cols) +
                     "), not (" + size_text(view.rows) + ", " + size_text(view.cols) + ")");
  }
  if (view.cols == 0) throw InputError(name + std::string(" must have at least one column"));
  return view;
}

template <class T>
struct Span {
  T* data;
  Index size;
};

template <class T = const float>
Span<T> vector(py::handle object, const char* name, Index size = kAny) {
  const py::array array = checked_array<T>(object, name, 1);
  if (size != kAny && array.shape(0) != size) {
    throw InputError(name + (" must have length " + size_text(size)) + ", not " +
                     size_text(array.shape(0)));
  }
  return {data_of<T>(array), array.shape(0)};
}

template <class T = const float>
T* optional_vector(py::handle object, const char* name, Index size) {
  return object.is_none() ? nullptr : vector<T>(object, name, size).data;
}

// Integers from `lowest` up to `end`.
inline Span<const Index> indices(py::handle object, const char* name, Index end, Index size = kAny,
                                 Index lowest = 0) {
  const auto span = vector<const Index>(object, name, size);
  for (Index i = 0; i < span.size; ++i) {
    if (span.data[i] < lowest || span.data[i] >= end) {
      throw InputError(name + (" holds " + std::to_string(span.data[i])) +
                       ", which is out of range for " + std::to_string(end));
    }
  }
  return span;
}

inline Ragged ragged(py::handle object, Index rows) {
  const auto offsets = vector<const Index>(object, "offsets");
  require(offsets.size > 0 && offsets.data[0] == 0, "offsets must start at 0");
  const Ragged sequences{offsets.data, offsets.size - 1};
  for (Index i = 0; i < sequences.count; ++i) {
    require(offsets.data[i] <= offsets.data[i + 1], "a sequence's length cannot be negative");
  }
  if (sequences.rows() != rows) {
    throw InputError("the lengths add up to " + std::to_string(sequences.rows()) +
                     ", but there are " + std::to_string(rows) + " rows");
  }
  return sequences;
}

struct CheckedLookup : Lookup {
  Index rows;
};

inline CheckedLookup lookup(py::handle table, py::handle overflow, py::handle ids, Index cols) {
  const In first = matrix(table, "the table", kAny, cols);
  const In second = overflow.is_none() ? In{} : matrix(overflow, "overflow", kAny, first.cols);
  if (ids.is_none()) return {{first, second, nullptr}, first.rows};
  const auto picked = indices(ids, "ids", first.rows + second.rows);
  return {{first, second, picked.data}, picked.size};
}

// A new array for a kernel to fill.
template <class T = float>
struct Result : View<T> {
  py::object array = py::none();

  Result() : View<T>{} {}
  explicit Result(Index size) : View<T>{nullptr, 1, size, size} { allocate({size}); }
  Result(Index rows, Index cols) : View<T>{nullptr, rows, cols, cols} { allocate({rows, cols}); }

 private:
  void allocate(std::initializer_list<Index> shape) {
    constexpr Index kWorthPooling = 32 << 10, kMaxCells = Index{1} << 40;
    require(this->cols == 0 || this->rows <= kMaxCells / this->cols, "the result is too large");
    const Index bytes = this->rows * this->cols * static_cast<Index>(sizeof(T));
    if (bytes < kWorthPooling) {
      array = py::array_t<T>(shape);
    } else {
      auto* block = new Block(bytes);
      const py::capsule owner(block, [](void* owned) { delete static_cast<Block*>(owned); });
      array = py::array_t<T>(shape, static_cast<T*>(block->data()), owner);
    }
    this->data = data_of<T>(py::reinterpret_borrow<py::array>(array));
  }
};

inline py::object array_of(const std::vector<Index>& values) {
  const Result<Index> result(static_cast<Index>(values.size()));
  std::copy(values.begin(), values.end(), result.data);
  return result.array;
}

}  // namespace ecpe::bindings
