#include "pipeline/notices/unused_options.h"

namespace marrow {
namespace {

// Those of the named options that differ from the destination's defaults.
std::vector<std::string> changed(const RigSettings& settings, std::initializer_list<std::string_view> names,
                                 bool standsUp = false) {
  const RigStyle& style = settings.style;
  const RigStyle& usual = settings.destination.style;
  std::vector<std::string> options;
  for (const auto& [name, differs] :
       {std::pair("names", style.names != usual.names),
        {"rest", style.rest != usual.rest && (!standsUp || style.rest != Rest::Stand)},
        {"plan", settings.plan.has_value()},
        {"fingers", settings.fingers.has_value()},
        {"twist", style.twist != usual.twist},
        {"upright", style.upright != usual.upright},
        {"detail", settings.detail != 0},
        {"separate", settings.separate == Separate::On},
        {"scenery", settings.scenery == SceneryChoice::Drop},
        {"sockets", settings.sockets}}) {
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
    Notices list = ignored(changed(settings, {"plan"}), "humanoid");
    if (settings.style.rest == Rest::Stand) list.push_back(ignored({"rest"}, "humanoid")[0]);
    if (hasTemplate)
      std::ranges::copy(ignored(changed(settings, {"names", "fingers", "twist", "sockets"}), "skeleton"),
                        std::back_inserter(list));
    return list;
  }
  const char* method = settings.method == Method::Tokens ? "tokens" : "geometric";
  Notices list = ignored(changed(settings, {"names", "rest", "fingers", "twist"}, !fit.humanoid),
                         fit.humanoid ? method : "creature");
  if (settings.plan && !fit.isAnimal && !(fit.anatomy && settings.plan == Plan::Legless))
    list.push_back(ignored({"plan"}, "not-auto")[0]);
  // A preset has its own way with a creature, but promises more for a humanoid.
  if (fit.humanoid && settings.destination.preset) list.push_back({"SKELETON_NOT_STANDARD"});
  if (hasTemplate) list.push_back({"FITTED_BY_SHAPE", {{"reason", "body"}}});
  return list;
}

Notices unusedWithoutTokens(const RigSettings& settings) {
  return ignored(changed(settings, {"detail"}), "not-tokens");
}

Notices unusedWithoutCutting(const RigSettings& settings) {
  return ignored(changed(settings, {"separate", "scenery"}), "not-cut");
}

Notices unusedByLike(const RigSettings& settings) {
  return ignored(changed(settings, {"plan", "names", "rest", "fingers", "twist", "upright", "detail",
                                    "scenery", "sockets"}),
                 "like");
}

Notices unusedBySkin(const RigSettings& settings, bool hasTemplate) {
  std::vector<std::string> options = changed(
      settings,
      {"plan", "names", "rest", "fingers", "twist", "upright", "detail", "separate", "scenery", "sockets"});
  if (hasTemplate) options.emplace_back("skeleton");
  return ignored(options, "skin");
}

}  // namespace marrow
