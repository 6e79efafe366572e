#include "runtime/fork.h"

// Only libgomp, the usual runtime on Linux, needs this: LLVM's restarts itself in a child.
#if defined(_OPENMP) && defined(__linux__)
#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>

#include <cstdio>
#include <cstring>

namespace ecpe {
namespace {

template <class Function>
const char* library_of(Function* function) {
  Dl_info info{};
  return dladdr(reinterpret_cast<void*>(function), &info) ? info.dli_fname : "";
}

// Libraries are listed in the order in which they were loaded, each before those that it brought.
bool openmp_was_loaded_before_us() {
  constexpr int kOpenmp = 1, kUs = 2;
  const auto recognise = [](dl_phdr_info* library, std::size_t, void*) {
    if (!std::strcmp(library->dlpi_name, library_of(omp_get_thread_num))) return kOpenmp;
    return std::strcmp(library->dlpi_name, library_of(may_have_lost_threads)) ? 0 : kUs;
  };
  return dl_iterate_phdr(recognise, nullptr) == kOpenmp;
}

// Whether this process is a fork that has not run a new program since.
bool is_forked() {
  constexpr unsigned kForkedWithoutExec = 0x40;
  char line[512] = {};
  if (std::FILE* file = std::fopen("/proc/self/stat", "r")) {
    if (!std::fgets(line, sizeof line, file)) line[0] = 0;
    std::fclose(file);
  }
  unsigned flags = 0;
  const char* after_name = std::strrchr(line, ')');
  if (after_name) std::sscanf(after_name, ") %*c %*d %*d %*d %*d %*d %u", &flags);
  return flags & kForkedWithoutExec;
}

bool lost = openmp_was_loaded_before_us() && is_forked();
thread_local bool ended = false;

void end_threads() {
  // An older runtime that came with another library may run our regions, but lack this function.
  const bool same_runtime = library_of(omp_pause_resource_all) == library_of(omp_get_thread_num);
  ended = !lost && same_runtime && omp_pause_resource_all(omp_pause_soft) == 0;
}

[[maybe_unused]] const int handlers = pthread_atfork(end_threads, nullptr, [] { lost = !ended; });

}  // namespace

bool may_have_lost_threads() { return lost; }

}  // namespace ecpe
#else
bool ecpe::may_have_lost_threads() { return false; }
#endif
