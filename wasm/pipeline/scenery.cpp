#include "pipeline/scenery.h"

#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// On the ground, under the root.
Joint sceneryJoint(const Rig& rig, const Mesh& surface) {
  const Vec3& root = rig.joints[0].position;
  const Vec3 up = rig.bodyFrame.col(1);
  float depth = 0;
  for (const Vec3& position : surface.positions) depth = std::max(depth, up.dot(root - position));
  return {std::string(kSceneryName), -1, root - depth * up, Eigen::Quaternionf(rig.bodyFrame).normalized()};
}

// The joint that stays where it is, which is added if need be. A file's own skeleton may have none: then -1.
int sceneryJointOf(Model& model, Rig& rig) {
  if (findScenery(rig.joints) >= 0) {
    rig.joints = rig.skeleton();
  } else if (rig.keepsFileSkeleton()) {
    return -1;
  } else {
    rig.joints.push_back(sceneryJoint(rig, model.body(rig).surface()));
    model.makeNamesUnique(rig);
  }
  const int joint = findScenery(rig.joints);
  rig.joints[joint].deforms = true;
  return joint;
}

Notice sceneryNotice(const Rig& rig, int joint, Notice::Values values) {
  if (joint < 0) return {"SCENERY_MOVES", std::move(values)};
  return {"SCENERY_HELD", std::move(values), {rig.joints[joint].name}};
}

}  // namespace

void pinBase(Model& model, const std::vector<bool>& isBase, Rig& rig) {
  const int joint = sceneryJointOf(model, rig);
  for (size_t vertex = 0; vertex < isBase.size(); ++vertex) {
    if (isBase[vertex]) pin(rig.weights, vertex, std::max(joint, 0));
  }
  rig.warn(sceneryNotice(rig, joint, {{"kind", "base"}}));
}

void pinScenery(Model& model, Rig& rig) {
  const Scan* scan = model.body().scan();
  if (scan == nullptr || scan->sceneryCount() == 0) return;
  const int joint = sceneryJointOf(model, rig);
  if (joint >= 0) scan->pinScenery(rig.weights, joint);
  rig.warn(sceneryNotice(
      rig, joint,
      {{"count", static_cast<double>(scan->sceneryCount())}, {"kind", scan->up() ? "floor" : "apart"}}));
}

}  // namespace marrow
