#include "pipeline/model.h"

#include "asset/morphs.h"
#include "asset/record.h"
#include "asset/write.h"
#include "gltf/splats.h"

namespace marrow {
namespace {

Asset openInBindPose(ModelFile file) {
  Document document = readDocument(std::move(file));
  restoreBindPose(document.json);
  return openAsset(std::move(document));
}

std::optional<Scan> scanOf(const Asset& asset) {
  if (!asset.mesh.triangles.empty()) return std::nullopt;
  return Scan(gatherSplats(asset, asset.tree.worlds, nullptr, false));
}

bool isSame(const Joint& a, const Joint& b) {
  return a.name == b.name && a.parent == b.parent && a.position == b.position &&
         a.rotation.coeffs() == b.rotation.coeffs() && a.deforms == b.deforms;
}

}  // namespace

Model::Model(ModelFile file, const HostNotices& hostNotices)
    : asset_(openInBindPose(std::move(file))),
      notices_(hostNotices ? hostNotices() : Notices()),
      scan_(scanOf(asset_)),
      shown_(asset_.mesh, scan_ ? &*scan_ : nullptr) {
  notices_.insert(notices_.end(), asset_.document.notices.begin(), asset_.document.notices.end());
}

bool Model::hasJoints() const {
  return !asset_.model.skins.empty() && !asset_.model.skins[0].joints.empty();
}

const OwnSkin& Model::ownSkin() {
  if (!ownSkin_) ownSkin_ = readOwnSkin(asset_);
  return *ownSkin_;
}

Body& Model::body(const Rig& rig) {
  // A model given by its path is read again after a cancelled call.
  for (const size_t count : {rig.positions.size(), rig.weights.amounts.size() / rig.weights.influences}) {
    if (count != 0 && count != asset_.mesh.positions.size())
      throw Error("INVALID_FILE", "It has changed since it was rigged. Open it again.");
  }
  if (!rig.positions.empty()) {
    if (!moved_ || rig.positions != movedMesh_.positions) {
      movedMesh_ = {rig.positions, asset_.mesh.triangles};
      moved_.emplace(movedMesh_, shown_.scan());
    }
    return *moved_;
  }
  return rig.origin == Origin::Fitted ? shown_ : bodyInOwnBindPose();
}

Body& Model::bodyInOwnBindPose() {
  const std::optional<Mesh>& mesh = ownSkin().mesh;
  if (!mesh) return shown_;
  if (!inOwnBindPose_) inOwnBindPose_.emplace(*mesh, shown_.scan());
  return *inOwnBindPose_;
}

std::span<const Transform> Model::nodeTransforms(const Rig& rig) {
  return rig.origin == Origin::Fitted ? asset_.tree.worlds : ownSkin().worlds;
}

const Poser& Model::poser(const Rig& rig) {
  Skeleton skeleton = rig.skeleton();
  if (!poser_ || poser_->bodyFrame() != rig.bodyFrame ||
      !std::ranges::equal(poser_->skeleton(), skeleton, isSame))
    poser_.emplace(std::move(skeleton), rig.bodyFrame);
  return *poser_;
}

void Model::analyseJoints(Rig& rig) {
  const BodyParts& parts = poser(rig).parts();
  rig.trunk = parts.trunk;
  rig.limbs.clear();
  for (const LimbChain& limb : parts.limbs) {
    rig.limbs.push_back({limb.kind, limb.side, limb.twin, limb.joints,
                         limb.isJointed() ? limb.joints[limb.upper + 1] : -1, limb.joints[limb.end]});
  }
  rig.twists = findTwists(rig.skeleton());
  rig.report.joints = static_cast<int>(rig.joints.size());
}

Notices Model::makeNamesUnique(Rig& rig) const {
  kJointLimit.check(rig.joints.size());
  const OldRig old = findOldRig(asset_);
  Skeleton joints = rig.skeleton();
  marrow::makeNamesUnique(asset_, old, joints);
  const EditableRig renamed(std::move(joints), {});
  rig.replaceJoints(renamed.skeleton, renamed.sources);
  // Editing saved work replaces the file's rig only with its next version.
  return rig.origin == Origin::SavedWork ? Notices() : old.notices;
}

ModelSummary summarise(const Model& model) {
  const Asset& asset = model.asset();
  ModelSummary summary{asset.mesh.positions.size(),
                       asset.mesh.triangles.size(),
                       !asset.model.skins.empty(),
                       !findRecord(asset.document.json).is_null(),
                       {}};
  for (const auto& [name, weight] : listBlendShapes(asset)) summary.shapes.push_back({name, weight});
  return summary;
}

}  // namespace marrow
