#include "models/machine/cloud_names.h"

#include <array>
#include <regex>

#include "base/characters.h"

namespace pgstatsim {
namespace {

constexpr std::size_t kLongestName = 64;

// The shipped profiles, by their processors.
constexpr std::string_view kCascadeLake = "c5";
constexpr std::string_view kIceLake = "c6i";
constexpr std::string_view kSapphireRapids = "c7i";
constexpr std::string_view kMilan = "c6a";
constexpr std::string_view kGenoa = "c7a";
constexpr std::string_view kNeoverseN1 = "c6g";
constexpr std::string_view kNeoverseV1 = "c7g";
constexpr std::string_view kNeoverseV2 = "c8g";

/// The processor of the instance types whose family matches `pattern`.
struct InstanceFamily {
  std::string_view pattern;
  std::string_view profile;
  int most_vcpus;
  int threads_per_core = 2;
  std::optional<int> vcpus_per_socket = std::nullopt;
};

/// A series, its generation, a letter for the maker of the processor, and then options such as d.
/// The series t, x, z and i count their generations apart from c, m and r.
constexpr std::array kAwsFamilies{
    InstanceFamily{"t4g", kNeoverseN1, 8, 1},
    InstanceFamily{"t3a", kMilan, 8},
    InstanceFamily{"t3", kCascadeLake, 8},
    InstanceFamily{"t2", kCascadeLake, 8, 1},
    InstanceFamily{"([cmr]6g|x2g|i4g)[dn]?", kNeoverseN1, 64, 1},
    InstanceFamily{"[cmr]7g[dn]?", kNeoverseV1, 64, 1},
    InstanceFamily{"[cmrxi]8g[bden]*", kNeoverseV2, 192, 1},
    InstanceFamily{"[cmr]5ad?", kMilan, 96},
    InstanceFamily{"[cmr]6a", kMilan, 192},
    InstanceFamily{"[cmr][78]a", kGenoa, 192, 1},
    InstanceFamily{"[cmr][45][bdnz]*|z1d|i3(en)?|x2iezn", kCascadeLake, 96},
    InstanceFamily{"x1e?", kCascadeLake, 128, 2, 32},
    InstanceFamily{"([cmr]6i|x2i|i4i)[den]*", kIceLake, 128},
    InstanceFamily{"[cmri]7i([dez]*|-flex)", kSapphireRapids, 192},
    InstanceFamily{"[cmrx]8i([bdn]*|-flex)", kSapphireRapids, 384, 2, 192},
};

constexpr std::array kGoogleFamilies{
    InstanceFamily{"n1|e2", kCascadeLake, 96},
    InstanceFamily{"c2", kCascadeLake, 60, 2, 30},
    InstanceFamily{"n2", kCascadeLake, 80, 2, 40},
    InstanceFamily{"n2|m3", kIceLake, 128},
    InstanceFamily{"m1", kCascadeLake, 160, 2, 40},
    InstanceFamily{"m2", kCascadeLake, 416, 2, 52},
    InstanceFamily{"c3|z3", kSapphireRapids, 176, 2, 88},
    InstanceFamily{"c3|c4|n4", kSapphireRapids, 192},
    InstanceFamily{"c4", kSapphireRapids, 288, 2, 144},
    InstanceFamily{"m4", kSapphireRapids, 224, 2, 112},
    InstanceFamily{"c2d", kMilan, 112, 2, 56},
    InstanceFamily{"n2d", kMilan, 224, 2, 112},
    InstanceFamily{"t2d", kMilan, 60, 1, 60},
    InstanceFamily{"c3d", kGenoa, 360, 2, 180},
    InstanceFamily{"c4d|n4d", kGenoa, 384, 2, 192},
    InstanceFamily{"t2a", kNeoverseN1, 48, 1},
    InstanceFamily{"c4a|n4a", kNeoverseV2, 72, 1},
};

/// A series, a for AMD or p for Arm, and the version, which is 1 where the name has none. Before
/// version 3, the number in the name of a D is no count of vCPUs.
constexpr std::array kAzureFamilies{
    InstanceFamily{"[de]p5|bp2", kNeoverseN1, 64, 1},
    InstanceFamily{"[de]p6", kNeoverseV1, 96, 1, 96},
    InstanceFamily{"[de]a[45]|la3|ba2", kMilan, 112, 2, 128},
    InstanceFamily{"[de]a[67]|la4", kGenoa, 160, 2, 192},
    InstanceFamily{"fa[67]", kGenoa, 80, 1},
    InstanceFamily{"b1", kCascadeLake, 20, 1},
    InstanceFamily{"[de][34]|f2", kCascadeLake, 80, 2, 40},
    InstanceFamily{"m[12]", kCascadeLake, 416, 2, 52},
    InstanceFamily{"[de]5|l3|b2", kIceLake, 112},
    InstanceFamily{"[de]6|l4", kSapphireRapids, 192},
    InstanceFamily{"m3", kSapphireRapids, 896, 2, 104},
};

template <std::size_t kCount>
std::optional<CloudMachine> member_of(const std::array<InstanceFamily, kCount>& families,
                                      std::string_view cloud, const std::string& family_name,
                                      std::optional<int> vcpus) {
  for (const InstanceFamily& family : families) {
    if (vcpus.value_or(0) > family.most_vcpus ||
        !std::regex_match(family_name, std::regex(std::string(family.pattern)))) {
      continue;
    }
    return CloudMachine{.cloud = cloud,
                        .profile = family.profile,
                        .vcpus = vcpus.value_or(family.most_vcpus),
                        .threads_per_core = family.threads_per_core,
                        .vcpus_per_socket = family.vcpus_per_socket};
  }
  return std::nullopt;
}

std::optional<CloudMachine> on_aws(const std::string& name) {
  static const std::regex kName(
      R"((?:db\.)?([a-z0-9-]+)\.(?:(?:metal-)?([2-9]|[1-9]\d)xl(?:arge)?|(xlarge|large|medium|metal|small|micro|nano)))");
  constexpr int kVcpusOfXlarge = 4;
  std::smatch parts;
  if (!std::regex_match(name, parts, kName)) return std::nullopt;
  const std::string family = parts[1];
  const std::string size = parts[3];
  const auto with = [&](std::optional<int> vcpus) {
    return member_of(kAwsFamilies, "AWS", family, vcpus);
  };
  if (parts[2].matched) return with(kVcpusOfXlarge * std::stoi(parts[2]));
  if (size == "metal") return with(std::nullopt);
  if (size == "xlarge") return with(kVcpusOfXlarge);
  if (size == "large") return with(2);
  // The small sizes of a burstable series differ in their credits, and hardly in their vCPUs.
  if (family.starts_with('t')) return with(family == "t2" && size != "medium" ? 1 : 2);
  const std::optional<CloudMachine> one_core = size == "medium" ? with(1) : std::nullopt;
  return one_core && one_core->threads_per_core == 1 ? one_core : std::nullopt;
}

std::optional<CloudMachine> on_google(const std::string& name) {
  static const std::regex kName(
      R"((?:db-)?(?:([a-z]\d[ad]?)-)?(standard|high(?:mem|cpu)|(?:mega|ultra|hyper)mem|custom|perf-optimized-n)-([1-9]\d{0,2})(?:-\d+(?:-ext)?|-(?:[a-z]*lssd|metal))?)");
  static const std::regex kSharedCore("e2-(?:micro|small|medium)");
  constexpr std::string_view kCloud = "Google Cloud";
  if (std::regex_match(name, kSharedCore)) return member_of(kGoogleFamilies, kCloud, "e2", 2);
  std::smatch parts;
  if (!std::regex_match(name, parts, kName)) return std::nullopt;
  std::string family = parts[1];
  // Cloud SQL's tiers name no family.
  if (family.empty() && parts[2] == "custom") family = "n1";
  if (family.empty() && parts[2] == "perf-optimized-n") family = "n2";
  return member_of(kGoogleFamilies, kCloud, family, std::stoi(parts[3]));
}

std::optional<CloudMachine> on_azure(const std::string& name) {
  // A second number is the vCPUs that are left on a constrained size.
  static const std::regex kName(
      R"((?:(?:gp|mo|b)_)?(?:standard_)?([a-z])c?([1-9]\d{0,2})(?:-([1-9]\d?))?(i?([ap]?)[bdilmst]*)(?:_\d+)?(?:_v(\d))?)");
  std::smatch parts;
  if (!std::regex_match(name, parts, kName)) return std::nullopt;
  // Without its version or its prefix, a short name could be anything.
  if (!parts[6].matched && name.find("standard_") == std::string::npos) return std::nullopt;
  const std::string family =
      parts.str(1) + parts.str(5) + (parts[6].matched ? parts.str(6) : std::string("1"));
  return member_of(kAzureFamilies, "Azure", family, std::stoi(parts[parts[3].matched ? 3 : 2]));
}

}  // namespace

std::optional<CloudMachine> cloud_machine_named(std::string_view name) {
  if (name.size() > kLongestName) return std::nullopt;
  const std::string lower = in_lower_case(name);
  for (const auto read : {on_aws, on_google, on_azure}) {
    if (auto machine = read(lower)) return machine;
  }
  return std::nullopt;
}

}  // namespace pgstatsim
