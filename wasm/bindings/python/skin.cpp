#include <optional>

#include "bindings/python/calls.h"
#include "skin/bind.h"
#include "tokens/skin_tokens.h"

namespace marrow::python {
namespace {

constexpr size_t kTrainingSites = 3000;  // each is an example, so more than are used in a rig

Weights toWeights(const Tensors& request) {
  const Tensor& joints = request.at("weight_joints");
  return {joints.shape[1], {joints.values.begin(), joints.values.end()}, request.at("weight_amounts").values};
}

// The last rig that was opened, since each is asked about several times.
struct Opened {
  Mesh mesh;
  Solid solid;
  Skeleton skeleton;
  std::optional<SkinProblem> problem;
};

Opened& opened() {
  static Opened rig;
  return rig;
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
  rig.problem.reset();
  if (Mesh mesh = toMesh(request);
      mesh.positions != rig.mesh.positions || mesh.triangles != rig.mesh.triangles) {
    rig.solid = buildSolid(mesh);
    rig.mesh = std::move(mesh);
  }
  rig.skeleton = toSkeleton(request);
  rig.problem = prepareSkin(rig.solid, rig.skeleton, kTrainingSites);

  const Sites& sites = problem().sites;
  const auto count = static_cast<int>(sites.vertices.size());
  Tensors reply = problem().inputs;
  reply["shares"] = sharesFromWeights(rig.solid, problem(), toWeights(request));
  reply["areas"] = {{count}, sites.areas};
  Tensor& positions = reply["site_positions"] = {{count, 3}, {}};
  for (const uint32_t vertex : sites.vertices) {
    const Vec3 position = rig.solid.proxy.frame.leave(rig.solid.proxy.mesh.positions[vertex]);
    positions.values.insert(positions.values.end(), position.begin(), position.end());
  }
  Tensor& joints = reply["bone_joints"] = {reply.at("parents").shape, {}};
  for (const Bone& bone : problem().layout.bones) joints.values.push_back(static_cast<float>(bone.joint));
  return reply;
}

// Weights from a network's `shares`; without them, the geometric ones.
Tensors finish(const Tensors& request) {
  const Opened& rig = opened();
  const SkinProblem& prepared = problem();
  return fromWeights(request.contains("shares")
                         ? weightsFromShares(rig.mesh, rig.solid, prepared, request.at("shares"), 4)
                         : bindSkin(rig.mesh, rig.solid, rig.skeleton, 4));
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
