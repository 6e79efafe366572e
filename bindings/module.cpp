// ecpe_fast._native: checks the arguments, releases the GIL and calls a kernel. No arithmetic.
// ecpe_fast/_native.pyi gives each function's arguments.
#include "module.h"

#include <cstdlib>

namespace ecpe::bindings {

const Kernels* kernels = nullptr;

Precision precision_named(const std::string& name) {
  if (name == "bf16") return kernels->has_bf16 ? Precision::bf16 : Precision::fp32;
  if (name == "int8") return kernels->has_int8 ? Precision::int8 : Precision::fp32;
  require(name == "fp32", "precision must be fp32, bf16 or int8");
  return Precision::fp32;
}

namespace {

void choose_kernels(py::module_& module) {
  const char* variable = std::getenv("ECPE_FAST_ISA");
  const std::string wanted = py::str(py::str(variable ? variable : "").attr("lower")());
  py::list names;
  for (int rank = 0; const Kernels* table = runnable_kernels(rank); ++rank) {
    names.append(table->name);
    if (wanted.empty() ? rank == 0 : wanted == table->name) kernels = table;
  }
  if (!kernels) {
    throw py::import_error("ECPE_FAST_ISA is '" + wanted + "', but this CPU and build can run " +
                           std::string(py::str(py::str(", ").attr("join")(names))));
  }
  py::list precisions;
  precisions.append("fp32");
  if (kernels->has_bf16) precisions.append("bf16");
  if (kernels->has_int8) precisions.append("int8");
  module.attr("INSTRUCTION_SET") = kernels->name;
  module.attr("INSTRUCTION_SETS") = py::tuple(names);
  module.attr("PRECISIONS") = py::tuple(precisions);
  module.attr("BF16_IS_FASTER") = is_bf16_faster(*kernels);
}

void raise_input_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    py::set_error(py::module_::import("ecpe_fast.errors").attr("InputError"), error.what());
  }
}

}  // namespace
}  // namespace ecpe::bindings

PYBIND11_MODULE(_native, module) {
  using namespace ecpe::bindings;
  choose_kernels(module);
  py::register_local_exception_translator(raise_input_error);
  bind_threads(module);
  bind_layers(module);
  bind_attention(module);
  bind_training(module);
  bind_indexing(module);
  bind_phrases(module);
  bind_words(module);
}
