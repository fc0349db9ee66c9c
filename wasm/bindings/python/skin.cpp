#include <optional>

#include "bindings/python/calls.h"
#include "bindings/python/labelled_body.h"
#include "skin/bind.h"
#include "skin/label_features.h"
#include "tokens/skin_tokens.h"

namespace marrow::python {
namespace {

constexpr size_t kTrainingSites = 3000;  // each is an example, so more than are used in a rig

Weights toWeights(const Tensors& request) {
  const Tensor& joints = request.at("weight_joints");
  return {joints.shape[1], {joints.values.begin(), joints.values.end()}, request.at("weight_amounts").values};
}

// The last skeleton that was prepared, in the labelled body.
struct Opened {
  Skeleton skeleton;
  std::optional<SkinProblem> problem;
};

Opened& opened() {
  static Opened rig;
  return rig;
}

const Solid& solid() {
  return labelledBody().solid();
}

const SkinProblem& problem() {
  const std::optional<SkinProblem>& prepared = opened().problem;
  if (!prepared) throw std::logic_error("Call skin_prepare first.");
  return *prepared;
}

// The networks' inputs, with the artist's `shares`, `site_positions`, `areas`, and each bone's
// joint.
Tensors prepare(const Tensors& request) {
  Opened& rig = opened();
  rig.skeleton = toSkeleton(request);
  SkinProblem& prepared = rig.problem.emplace(prepareSkin(solid(), {solid(), rig.skeleton}, kTrainingSites));
  addLabelFeatures(solid(), {labelledBody().recogniser->cloud(), labelledBody().seen.labels}, prepared);

  const Sites& sites = problem().sites;
  const auto count = static_cast<int>(sites.vertices.size());
  Tensors reply = problem().inputs;
  reply["shares"] = sharesFromWeights(solid(), problem(), toWeights(request));
  reply["areas"] = {{count}, sites.areas};
  Tensor& positions = reply["site_positions"] = {{count, 3}, {}};
  for (const uint32_t vertex : sites.vertices) {
    const Vec3 position = solid().proxy.frame.leave(solid().proxy.mesh.positions[vertex]);
    positions.values.insert(positions.values.end(), position.begin(), position.end());
  }
  Tensor& joints = reply["bone_joints"] = {reply.at("parents").shape, {}};
  for (const Bone& bone : problem().layout.bones) joints.values.push_back(static_cast<float>(bone.joint));
  return reply;
}

// Weights from a network's `shares`; without them, the geometric ones.
Tensors finish(const Tensors& request) {
  const Mesh& mesh = labelledBody().mesh;
  const SkinProblem& prepared = problem();
  return fromWeights(request.contains("shares")
                         ? weightsFromShares(mesh, solid(), prepared, request.at("shares"), 4)
                         : bindSkin(mesh, solid(), opened().skeleton, 4));
}

// The `tokens` for an encoder's `latents`, and the `codes` that the decoder is then given.
Tensors tokenise(const Tensors& request) {
  const auto perBone = static_cast<int>(request.at("per_bone").values[0]);
  const SkinTokens skin = tokensFromLatents(request.at("latents"), perBone);
  const int bones = request.at("latents").shape[0];
  return {{"tokens", {{bones, perBone}, {skin.tokens.begin(), skin.tokens.end()}}},
          {"codes", codesFromTokens(skin, bones)}};
}

}  // namespace

Calls skinCalls() {
  return {{"skin_prepare", prepare}, {"skin_finish", finish}, {"skin_tokenise", tokenise}};
}

}  // namespace marrow::python
