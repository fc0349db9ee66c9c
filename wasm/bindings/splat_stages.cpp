// The stages that only Gaussian splats need.
#include <emscripten/bind.h>

#include "bindings/pose_values.h"
#include "bindings/subject.h"
#include "formats/ply/splats.h"
#include "gltf/splats.h"
#include "skeleton/scenery.h"
#include "skin/linear_blend.h"
#include "splats/transform.h"

namespace marrow::js {
namespace {

// On the ground, under the root.
Joint sceneryJoint(const Skeleton& skeleton, const Mesh& surface, const Eigen::Matrix3f& bodyFrame) {
  const Vec3& root = skeleton[0].position;
  float depth = 0;
  for (const Vec3& position : surface.positions)
    depth = std::max(depth, bodyFrame.col(1).dot(root - position));
  return {std::string(kSceneryName), -1, root - depth * bodyFrame.col(1),
          Eigen::Quaternionf(bodyFrame).normalized()};
}

// Puts a scan's floor and floaters on a joint that stays where it is. Nothing for a model that has none.
val holdScenery(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  if (body.scan() == nullptr || body.scan()->sceneryCount() == 0) return val::undefined();
  const std::string scenery = std::to_string(body.scan()->sceneryCount()) + " of its splats are " +
                              (body.scan()->up() ? "floor or floaters" : "apart from the figure");
  Skeleton skeleton = toSkeleton(request["joints"]);
  val result = val::object();
  if (findScenery(skeleton) < 0) {
    if (isOwn(request)) {
      result.set("warning",
                 scenery + ". They follow the root, as its skeleton has no joint that stays still.");
      return result;
    }
    skeleton.push_back(sceneryJoint(skeleton, body.surface(), toBodyFrame(request["stance"])));
    makeNamesUnique(subject.asset(), findOldRig(subject.asset()), skeleton);
  }
  const int joint = findScenery(skeleton);
  skeleton[joint].deforms = true;
  Weights weights = subject.weightsOf(request);
  body.scan()->pinScenery(weights, joint);
  result = fromWeights(weights);
  result.set("joints", fromSkeleton(skeleton));
  result.set("warning", scenery + ". They stay still, on the joint " + skeleton[joint].name + ".");
  return result;
}

val writePly(Subject& subject, const val& request) {
  const Asset& asset = subject.asset();
  if (subject.shown().scan() == nullptr) {
    throw Error("INVALID_ARGUMENT",
                "Only Gaussian splats are written as PLY, and it is a mesh. Choose another format.");
  }
  const Skeleton skeleton = toSkeleton(request["joints"]);
  const Weights weights = subject.weightsOf(request);
  Pose pose = toPose(request["pose"], skeleton);
  resetTwists(skeleton, pose);
  const std::optional<Move> move = toRigSetting(request).move;
  Splats splats = gatherSplats(asset, isInOwnBindPose(request) ? subject.own().worlds : asset.tree.worlds,
                               move ? &*move : nullptr, true);
  skinSplats(splats, weights, poseSkeleton(skeleton, pose.rotations, pose.offset));
  val file = val::undefined();
  double written = 0;
  writeSplatPly(splats, [&](const Bytes& piece, uint64_t total) {
    if (file.isUndefined()) file = val::global("Uint8Array").new_(static_cast<double>(total));
    file.call<void>("set", viewOf<uint8_t>(piece), written);
    written += static_cast<double>(piece.size());
  });
  return file;
}

}  // namespace

EMSCRIPTEN_BINDINGS(splats) {
  addStage("holdScenery", holdScenery);
  addStage("writeSplatPly", writePly);
}

}  // namespace marrow::js
