// What the parts of the extension module share.
#pragma once

#include "arrays.h"
#include "gil.h"
#include "runtime/dispatch.h"

namespace ecpe::bindings {

// The table chosen at import.
extern const Kernels* kernels;

// Calls a kernel without the GIL. Its last argument is the thread count.
template <class Kernel, class... Arguments>
auto run(int threads, Kernel kernel, const Arguments&... arguments) {
  require(threads >= 1 && threads <= 1024, "threads must be from 1 to 1024");
  const WithoutGil unlocked;
  return kernel(arguments..., threads);
}

Precision precision_named(const std::string& name);

void bind_threads(py::module_& module);
void bind_layers(py::module_& module);
void bind_attention(py::module_& module);
void bind_training(py::module_& module);
void bind_indexing(py::module_& module);
void bind_phrases(py::module_& module);
void bind_words(py::module_& module);

}  // namespace ecpe::bindings
