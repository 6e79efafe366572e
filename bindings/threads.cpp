// What Python needs to know of threads.
#ifdef _OPENMP
#include <omp.h>
#endif

#include "module.h"
#include "runtime/parallel.h"
#include "runtime/team.h"

namespace ecpe::bindings {
namespace {

py::set placed_cores() {
  py::set cores;
#ifdef _OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) cores.add(id);
  }
#endif
  return cores;
}

}  // namespace

void bind_threads(py::module_& module) {
  module.attr("HAS_OPENMP") = has_openmp();
  module.def("can_use_threads", can_use_threads);
  module.def("seconds_unlocked", [] { return WithoutGil::total.count(); });
  module.def("placed_cores", placed_cores);
  py::class_<TeamSizer>(module, "TeamSizer", py::module_local())
      .def(py::init())
      .def("size_for", &TeamSizer::size_for)
      .def("record", &TeamSizer::record);
}

}  // namespace ecpe::bindings
