#include "pipeline/warnings.h"

#include <array>
#include <cstdio>

namespace marrow::warnings {
namespace {

// Those of the named options that differ from the destination's defaults.
List changed(const RigSettings& settings, std::initializer_list<std::string_view> names) {
  const RigStyle& style = settings.style;
  const RigStyle& usual = settings.destination.style;
  List options;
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

List ignored(const List& options, const std::string& reason) {
  if (options.empty()) return {};
  std::string list = "`" + options[0] + "`";
  for (size_t at = 1; at < options.size(); ++at)
    list += (at + 1 < options.size() ? ", `" : " and `") + options[at] + "`";
  return {(options.size() > 1 ? "The options " + list + " were" : "The option " + list + " was") +
          " ignored: " + reason + "."};
}

}  // namespace

List unusedByFit(const RigSettings& settings, const FittedSkeleton& fit, bool hasTemplate) {
  if (fit.isStandard) {
    if (!hasTemplate) return {};
    return ignored(changed(settings, {"names", "fingers", "twist"}), "a given skeleton keeps its own joints");
  }
  const std::string method = settings.method == Method::Tokens ? "token" : "geometric";
  const std::string reason =
      fit.humanoid ? "the " + method + " method does not fit" : "a creature does not have";
  List list = ignored(changed(settings, {"names", "rest", "fingers", "twist"}),
                      reason + " the standard humanoid skeleton");
  // A preset has its own way with a creature, but promises more for a humanoid.
  if (fit.humanoid && settings.destination.preset) list.push_back(foreignSkeleton());
  if (hasTemplate) list.emplace_back("The given skeleton was fitted by its shape alone. Check its joints.");
  return list;
}

List unusedWithoutTokens(const RigSettings& settings) {
  return ignored(changed(settings, {"detail"}), "only the token method varies its number of joints");
}

List unusedBySkin(const RigSettings& settings, bool hasTemplate) {
  List options = changed(settings, {"names", "rest", "fingers", "twist", "upright", "detail"});
  if (hasTemplate) options.emplace_back("skeleton");
  return ignored(options, "skinning leaves the skeleton and the model as they are");
}

std::string networkFailed(const std::string& reason, Product product) {
  constexpr std::array kOutcomes{
      "the geometric method made the guesses of body, up and front", "the geometric method made the skeleton",
      "the humanoid networks made the skeleton", "the geometric method made the weights"};
  return reason + ", so " + kOutcomes[static_cast<size_t>(product)] + ".";
}

std::string templateFittedByShape() {
  return "The skeleton's names do not tell its arms and legs, so it was fitted by shape. Check its joints.";
}

std::string foreignSkeleton() {
  return "Its skeleton is not Marrow's standard one, so it keeps its own names, bones, axes and pose.";
}

std::string rescaled(double scale) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), scale < 999 ? "%.3g" : "%.0f", scale);
  return std::string("Its size cannot be in metres, so it is scaled by ") + text.data() +
         ". Give `height` to choose its size.";
}

std::string noCorrectivesForSplats() {
  return "Splats have no shapes, so it gets no correctives.";
}

std::string savedWorkChanged() {
  return "Another program changed its rig after Marrow saved it, so only its skeleton, weights and clips are "
         "used.";
}

std::string unmappedBones(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return "These bones of the clip drive no joint: " + list + ".";
}

std::string unreadableTexture() {
  return "A texture cannot be read, so its parts are plain.";
}

std::string poorFit(const std::string& parent, const std::string& child) {
  return "The fit stays poor between \"" + parent + "\" and \"" + child +
         "\". The body may bend there: add a joint.";
}

std::string scenery(const Scan& scan, const std::string& joint) {
  return std::to_string(scan.sceneryCount()) + " of its splats are " +
         (scan.up() ? "floor or floaters" : "apart from the figure") +
         (joint.empty() ? ". They follow the root, as its skeleton has no joint that stays still."
                        : ". They stay still, on the joint " + joint + ".");
}

void rewordForSplats(Flaw& flaw) {
  if (const size_t effect = flaw.message.find(", so the surface between"); effect != std::string::npos) {
    flaw.message.resize(effect);
    flaw.message += ", so a hole will show where they part. Scan them apart.";
  }
}

}  // namespace marrow::warnings
