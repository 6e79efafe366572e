// Letting other Python threads run.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>

namespace ecpe::bindings {

// Releases the GIL for a scope. The time adds up for each thread, since the rest of a run is the
// part that more cores cannot share.
class WithoutGil {
 public:
  static inline thread_local std::chrono::duration<double> total{};

  WithoutGil() : start_(std::chrono::steady_clock::now()) {}
  ~WithoutGil() { total += std::chrono::steady_clock::now() - start_; }

 private:
  const pybind11::gil_scoped_release released_;
  const std::chrono::steady_clock::time_point start_;
};

}  // namespace ecpe::bindings
