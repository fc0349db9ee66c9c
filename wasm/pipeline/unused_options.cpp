#include "pipeline/unused_options.h"

namespace marrow {
namespace {

// Those of the named options that differ from the destination's defaults.
std::vector<std::string> changed(const RigSettings& settings, std::initializer_list<std::string_view> names) {
  const RigStyle& style = settings.style;
  const RigStyle& usual = settings.destination.style;
  std::vector<std::string> options;
  for (const auto& [name, differs] : {std::pair("names", style.names != usual.names),
                                      {"rest", style.rest != usual.rest},
                                      {"fingers", settings.fingers.has_value()},
                                      {"twist", style.twist != usual.twist},
                                      {"upright", style.upright != usual.upright},
                                      {"detail", settings.detail != 0}}) {
    if (differs && std::ranges::count(names, name) > 0) options.emplace_back(name);
  }
  return options;
}

Notices ignored(const std::vector<std::string>& options, const std::string& reason) {
  if (options.empty()) return {};
  return {{"OPTIONS_IGNORED", {{"options", options}, {"reason", reason}}}};
}

}  // namespace

Notices unusedByFit(const RigSettings& settings, const FittedSkeleton& fit, bool hasTemplate) {
  if (fit.isStandard) {
    if (!hasTemplate) return {};
    return ignored(changed(settings, {"names", "fingers", "twist"}), "skeleton");
  }
  const char* method = settings.method == Method::Tokens ? "tokens" : "geometric";
  Notices list =
      ignored(changed(settings, {"names", "rest", "fingers", "twist"}), fit.humanoid ? method : "creature");
  // A preset has its own way with a creature, but promises more for a humanoid.
  if (fit.humanoid && settings.destination.preset) list.push_back({"SKELETON_NOT_STANDARD"});
  if (hasTemplate) list.push_back({"FITTED_BY_SHAPE", {{"reason", "body"}}});
  return list;
}

Notices unusedWithoutTokens(const RigSettings& settings) {
  return ignored(changed(settings, {"detail"}), "not-tokens");
}

Notices unusedBySkin(const RigSettings& settings, bool hasTemplate) {
  std::vector<std::string> options =
      changed(settings, {"names", "rest", "fingers", "twist", "upright", "detail"});
  if (hasTemplate) options.emplace_back("skeleton");
  return ignored(options, "skin");
}

}  // namespace marrow
