#include <algorithm>
#include <cmath>

#include "analysis/planning/remedies.h"

namespace pgstatsim::planning {
namespace {

constexpr double kLeastUsefulCut = 0.1;
constexpr double kNearlyAllOfTheCut = 0.9;
constexpr int kMostSimulatedValues = 4;

std::string words_of(const Overrides& changes) {
  std::string words;
  for (std::size_t index = 0; const auto& [name, value] : changes) {
    const Parameter& parameter = find_parameter(all_parameters(), name);
    const char* before = index + 1 == changes.size() ? " and " : ", ";
    words.append(index++ == 0 ? "set " : before)
        .append(parameter.setting)
        .append(" = ")
        .append(value);
    if (parameter.unit == "ms" && parameter.min < 0) words += "ms";
  }
  return words;
}

class DialSearch {
 public:
  DialSearch(const Patient& patient, const Monitor& monitor, const Dial& dial)
      : server_(patient.server), budget_(patient.budget), monitor_(monitor), dial_(dial) {}

  std::optional<Remedy> mildest(const Prediction& estimated_now) const {
    if (dial_.values.empty()) return std::nullopt;
    const Prediction most = server_.estimated(changes(dial_.values.back()));
    const double best_share = share_left(most, estimated_now);
    if (best_share > 1 - kLeastUsefulCut) return std::nullopt;
    const bool can_do = does(most);
    const auto last = std::prev(dial_.values.end());
    auto value = std::partition_point(dial_.values.begin(), last, [&](const std::string& tried) {
      const Prediction after = server_.estimated(changes(tried));
      return can_do ? !does(after)
                    : share_left(after, estimated_now) >
                          std::lerp(1.0, best_share, kNearlyAllOfTheCut);
    });
    // The analytic model may be a little milder than the one that the answer shows.
    for (int tries = 0; can_do && tries < kMostSimulatedValues && value != last; ++tries, ++value) {
      if (does(server_.predicted(changes(*value)))) break;
    }
    return Remedy{.action = dial_.action.empty() ? words_of(changes(*value)) : dial_.action,
                  .takes = std::string(dial_.takes),
                  .changes = changes(*value),
                  .drawback = dial_.drawback,
                  .turns_a_dial = true};
  }

 private:
  Overrides changes(const std::string& value) const {
    Overrides all{{std::string(dial_.parameter->name), value}};
    all.insert(all.end(), dial_.with.begin(), dial_.with.end());
    return all;
  }

  std::vector<Harm> own_harms(const Prediction& prediction) const {
    std::vector<Harm> harms = harms_of(server_, {}, prediction, budget_);
    std::erase_if(harms, [this](const Harm& harm) { return harm.cause != monitor_.name; });
    return harms;
  }

  bool does(const Prediction& after) const {
    return std::ranges::none_of(own_harms(after), &Harm::is_notable) &&
           figure_of(after, figures::kCapacityLossPct) <= budget_.loss_pct.value_or(100);
  }

  /// Of what the monitor does now: its worst harm, in that harm's own unit.
  double share_left(const Prediction& after, const Prediction& now) const {
    const std::vector<Harm> before = own_harms(now);
    const auto worst = std::ranges::max_element(before, {}, &Harm::severity);
    return worst->value > 0
               ? own_harms(after)[static_cast<std::size_t>(worst - before.begin())].value /
                     worst->value
               : 1;
  }

  const WhatIf& server_;
  const Budget& budget_;
  const Monitor& monitor_;
  const Dial& dial_;
};

}  // namespace

std::vector<Remedy> turn_dials(const Patient& patient) {
  std::vector<Remedy> remedies;
  const std::vector<Harm> harms = notable(patient.harms);
  for (const Monitor& monitor : patient.server.monitors()) {
    if (std::ranges::count(harms, monitor.name, &Harm::cause) == 0) continue;
    const Prediction estimated_now = patient.server.estimated({});
    for (const Dial& dial : monitor.dials) {
      if (auto remedy = DialSearch(patient, monitor, dial).mildest(estimated_now)) {
        remedies.push_back(std::move(*remedy));
      }
    }
  }
  return remedies;
}

}  // namespace pgstatsim::planning
