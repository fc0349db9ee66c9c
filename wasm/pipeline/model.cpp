#include "pipeline/model.h"

#include "asset/morphs.h"
#include "asset/record.h"
#include "asset/scene/characters.h"
#include "asset/write.h"
#include "gltf/splats.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

Asset openInBindPose(ModelFile file) {
  const std::optional<int> character = file.character;
  Document document = readDocument(std::move(file));
  restoreBindPose(document.json);
  return openCharacter(std::move(document), character);
}

std::optional<Scan> scanOf(const Asset& asset) {
  if (!asset.mesh.triangles.empty()) return std::nullopt;
  return Scan(gatherSplats(asset, asset.tree.worlds, nullptr, false));
}

bool isSame(const Joint& a, const Joint& b) {
  return a.name == b.name && a.parent == b.parent && a.position == b.position &&
         a.rotation.coeffs() == b.rotation.coeffs() && a.deforms == b.deforms && a.role == b.role;
}

}  // namespace

Model::Model(ModelFile file, const HostNotices& hostNotices)
    : isArrays_(file.format == InputFormat::Arrays),
      asset_(openInBindPose(std::move(file))),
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
  static const MeshChanges none;
  const MeshChanges& changes = rig.meshChanges ? *rig.meshChanges : none;
  for (const size_t count : {rig.positions.size(), vertexCount(rig.weights)}) {
    if (count != 0 && count != asset_.mesh.positions.size() + changes.sources.size())
      throw MeshChanges::misfit();
  }
  if (rig.positions.empty() && !rig.meshChanges)
    return rig.origin == Origin::Fitted ? shown_ : bodyInOwnBindPose();
  if (changed_ && rig.positions == movedPositions_ && changes == changes_) return *changed_;
  if (rig.meshChanges) changes.check(asset_.mesh);
  changedMesh_ = changes.apply(asset_.mesh);
  if (!rig.positions.empty()) changedMesh_.positions = rig.positions;
  changes_ = changes;
  movedPositions_ = rig.positions;
  return changed_.emplace(changedMesh_, shown_.scan(), rig.positions.empty() ? &shown_ : nullptr);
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

std::optional<Inheritance> Model::inheritance(const Rig& rig) {
  if (!hasJoints()) return std::nullopt;
  OwnSkin old = ownSkin();
  if (rig.origin == Origin::Fitted) {
    old.worlds = asset_.tree.worlds;
    placeJoints(old);
  }
  return findInheritance(asset_, std::move(old), rig.skeleton(), rig.weights,
                         rig.move ? &*rig.move : nullptr);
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

Notices Model::makeNamesUnique(Rig& rig) {
  kJointLimit.check(rig.joints.size());
  const bool isFresh = rig.origin == Origin::Fitted;
  // Props keep their nodes, and so their clips.
  std::vector<bool> staying;
  for (const int holder : hasJoints() ? findHolders(asset_, ownSkin()) : std::vector<int>())
    staying.push_back(holder >= 0);
  const OldRig old = findOldRig(asset_, staying, isFresh);
  Skeleton joints = rig.skeleton();
  marrow::makeNamesUnique(asset_, old, joints);
  const EditableRig renamed(std::move(joints), {});
  rig.replaceJoints(renamed.skeleton, renamed.sources);
  // An edit replaces the file's rig only with its next version.
  return isFresh ? old.notices : Notices();
}

MeshArrays readMesh(Model& model, const std::optional<Rig>& rig) {
  const Mesh& mesh = (rig ? model.body(*rig) : model.body()).mesh();
  MeshArrays arrays;
  for (const Vec3& position : mesh.positions)
    arrays.positions.insert(arrays.positions.end(), position.begin(), position.end());
  for (const Triangle& triangle : mesh.triangles)
    arrays.indices.insert(arrays.indices.end(), triangle.begin(), triangle.end());
  return arrays;
}

ModelSummary summarise(const Model& model) {
  const Asset& asset = model.asset();
  ModelSummary summary{asset.mesh.positions.size(),
                       asset.mesh.triangles.size(),
                       model.hasJoints(),
                       !findRecord(asset.document.json).is_null(),
                       {},
                       {},
                       asset.characterCount,
                       asset.character};
  for (const tinygltf::Skin& skin : asset.model.skins) {
    for (const int node : skin.joints) {
      if (node >= 0 && node < std::ssize(asset.model.nodes))
        summary.jointNames.push_back(asset.model.nodes[node].name);
    }
  }
  for (const auto& [name, weight] : listBlendShapes(asset)) summary.shapes.push_back({name, weight});
  return summary;
}

}  // namespace marrow
