// The one way in which kernels use threads.
#pragma once

#include "types.h"

namespace ecpe {

bool has_openmp();

// False without OpenMP, and in a process that may have lost its threads to a fork.
bool can_use_threads();

// How many of `threads` this much arithmetic deserves.
int team_size(int threads, Index flops);

void run_tasks(int team, Index tasks, void (*run)(const void* body, Index task), const void* body);

// Calls body(task) for each task below `tasks`, with denormals flushed to zero. A task's result
// must not depend on which thread runs it. An exception is rethrown once all threads have ended.
template <class Body>
ECPE_INLINE void parallel_for(int team, Index tasks, const Body& body) {
  run_tasks(
      team, tasks,
      [](const void* erased, Index task) { (*static_cast<const Body*>(erased))(task); }, &body);
}

}  // namespace ecpe
