#include "pipeline/authoring.h"

#include <set>

#include "asset/clips.h"
#include "asset/own_weights.h"
#include "asset/record.h"

namespace marrow {
namespace {

bool hasKeyedClips(const Json& json) {
  return std::ranges::any_of(items(json, "animations"), [](const Json& clip) { return !originOf(clip); });
}

bool isRigAsRecorded(Model& model) {
  const Json& record = findRecord(model.asset().document.json);
  const std::optional<Weights> weights =
      record.is_null() ? std::nullopt : readOwnWeights(model.asset(), model.ownSkin());
  return weights &&
         describes(record, model.ownSkin().skeleton, model.bodyInOwnBindPose().mesh().positions, *weights);
}

}  // namespace

Authorship readAuthorship(Model& model) {
  const Document& document = model.asset().document;
  if (document.fbxHeader && parseAuthorship(document.fbxHeader->creator).isMarrows)
    return parseAuthorship(document.fbxHeader->creator);
  const std::optional<Authorship> stamped = readStamp(document.json);
  Authorship found = stamped.value_or(Authorship());
  std::set<Handwork> handwork(found.handwork.begin(), found.handwork.end());
  const Json& record = findRecord(document.json);
  // Only its joints and weights tell whether a file's rig is still the one that Marrow made.
  if (model.hasJoints() && (record.is_null() ? !found.isMarrows : !isRigAsRecorded(model))) {
    found.isMarrows &= handwork.contains(Handwork::Rig);
    handwork.insert(Handwork::Rig);
  }
  if (!found.isMarrows && !items(record, "touches").empty()) handwork.insert(Handwork::Corrections);
  if (!found.isMarrows && hasKeyedClips(document.json)) handwork.insert(Handwork::Clips);
  if (!found.isMarrows && stamped) handwork.insert(Handwork::Additions);
  found.handwork.assign(handwork.begin(), handwork.end());
  return found;
}

Authorship authorshipOf(Model& model, const Rig& rig, const Json& written,
                        const std::optional<std::string>& sourceTag) {
  const Authorship source = readAuthorship(model);
  const auto had = [&](Handwork kind) { return std::ranges::count(source.handwork, kind) > 0; };
  const bool isFilesRig = rig.origin != Origin::Fitted;
  // An FBX cannot say of each clip what made it.
  const bool hasClips = hasKeyedClips(written) && (!sourceTag || had(Handwork::Clips));
  Authorship made{true, {}, sourceTag && source.sourceTag ? source.sourceTag : sourceTag};
  for (const auto& [kind, holds] :
       {std::pair(Handwork::Rig, isFilesRig && had(Handwork::Rig)),
        {Handwork::Corrections, rig.isCorrected || (isFilesRig && had(Handwork::Corrections))},
        {Handwork::Clips, hasClips},
        {Handwork::Additions, had(Handwork::Additions)}}) {
    if (holds) made.handwork.push_back(kind);
  }
  return made;
}

}  // namespace marrow
