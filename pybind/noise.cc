#include "analysis/noise/oddities.h"
#include "analysis/noise/verdict.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

void bind_noise(py::module_& module) {
  using namespace noise;
  using Values = std::vector<double>;
  py::class_<Samples>(module, "Samples")
      .def(py::init<Values, Values, bool, bool, Values, Values>())
      .def_readonly("base", &Samples::base)
      .def_readonly("candidate", &Samples::candidate)
      .def_readonly("lower_is_better", &Samples::lower_is_better)
      .def_readwrite("is_paired", &Samples::is_paired);
  py::class_<RunNoise>(module, "RunNoise").def(py::init<double, double>());
  py::class_<Judgement>(module, "Judgement")
      .def_readonly("verdict", &Judgement::verdict)
      .def_readonly("base", &Judgement::base)
      .def_readonly("candidate", &Judgement::candidate)
      .def_readonly("delta_pct", &Judgement::delta_pct)
      .def_readonly("delta_pct_low", &Judgement::delta_pct_low)
      .def_readonly("delta_pct_high", &Judgement::delta_pct_high)
      .def_readonly("p_value", &Judgement::p_value)
      .def_readonly("p_value_holm", &Judgement::p_value_holm)
      .def_readonly("rank_p_value", &Judgement::rank_p_value)
      .def_readonly("noise_pct", &Judgement::noise_pct)
      .def_readonly("detectable_pct", &Judgement::detectable_pct)
      .def_readonly("runs_needed", &Judgement::runs_needed);
  py::class_<Agreement>(module, "Agreement")
      .def_readonly("agrees", &Agreement::agrees)
      .def_readonly("runs_to_see", &Agreement::runs_to_see);
  py::class_<Oddities>(module, "Oddities")
      .def_readonly("odd_run", &Oddities::odd_run)
      .def_readonly("odd_run_pct", &Oddities::odd_run_pct)
      .def_readonly("drift_pct", &Oddities::drift_pct);

  module.def("judge", &judge);
  module.def("pool", &pool);
  module.def("noise_of_controls", &noise_of_controls);
  module.def("check_prediction", &check_prediction);
  module.def("looks_paired", &looks_paired);
  module.def("find_oddities", [](const Values& values, bool lower_is_better) {
    return find_oddities(values, lower_is_better);
  });
}

}  // namespace pgstatsim::bindings
