#include "asset/sequences.h"

#include <numeric>

#include "asset/morphs.h"
#include "gltf/animation.h"
#include "gltf/clip_limits.h"

namespace marrow {
namespace {

constexpr Limit kSequenceLimit{3000, "3,000 frames", "Cut it shorter."};
constexpr float kMaxStretch = 2.5f;  // of an edge, either way
constexpr float kMaxTorn = 0.2f;     // the share of the edges beyond that

// The share of the mesh's edges that would be far from their length.
float tornShare(const Mesh& mesh, const Mesh& posed, std::span<const uint32_t> matches) {
  const auto isTorn = [&](const Triangle& triangle) {
    const float before = (mesh.positions[triangle[0]] - mesh.positions[triangle[1]]).norm();
    const float after =
        (posed.positions[matches[triangle[0]]] - posed.positions[matches[triangle[1]]]).norm();
    return after > kMaxStretch * before || before > kMaxStretch * after;
  };
  return static_cast<float>(std::ranges::count_if(mesh.triangles, isTorn)) /
         static_cast<float>(mesh.triangles.size());
}

std::vector<Vec3> shapeAt(const Asset& asset, const Animation& animation, float time) {
  const std::vector<Transform> worlds = animation.worldsAt(time);
  std::vector<Vec3> positions = gatherMesh(asset, worlds).positions;
  for (const Placement& placement : asset.placements) {
    const Eigen::VectorXf amounts = animation.weightsAt(placement.node, time);
    applyMorphs(asset, placement, worlds, std::span(amounts.data(), amounts.size()), positions);
  }
  return positions;
}

}  // namespace

// An exporter may split the vertices anew in each frame, by their normals. The faces then still correspond.
std::vector<Vec3> readPose(const Mesh& mesh, const Mesh& posed, std::span<const uint32_t> vertices) {
  std::vector<uint32_t> matches(mesh.positions.size());
  std::iota(matches.begin(), matches.end(), 0);
  float torn = posed.positions.size() == matches.size() ? tornShare(mesh, posed, matches) : 1;
  if (posed.triangles.size() == mesh.triangles.size() && posed.triangles != mesh.triangles) {
    std::vector<uint32_t> byCorner(matches.size());
    for (size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
      byCorner[mesh.triangles[corner / 3][corner % 3]] = posed.triangles[corner / 3][corner % 3];
    if (const float share = tornShare(mesh, posed, byCorner); share < torn)
      std::tie(torn, matches) = std::pair(share, std::move(byCorner));
  }
  if (torn > kMaxTorn) {
    const std::string cause = posed.triangles.size() == mesh.triangles.size()
                                  ? "its vertices are in another order, or at another scale"
                                  : "it has " + std::to_string(posed.triangles.size()) + " triangles, not " +
                                        std::to_string(mesh.triangles.size());
    throw Error("NO_MATCH", "It is not the first frame's mesh in another pose: " + cause +
                                ". Export every frame from one mesh, without remeshing or reordering it.");
  }
  std::vector<Vec3> positions;
  for (const uint32_t vertex : vertices) positions.push_back(posed.positions[matches[vertex]]);
  return positions;
}

std::vector<Sequence> readSequences(const Asset& asset, std::span<const uint32_t> vertices) {
  const std::vector<std::string> names = animationNames(asset.document.json);
  std::vector<Animation> animations;
  size_t count = 0;
  uint64_t keys = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    const Animation& animation = animations.emplace_back(asset, index);
    kSequenceLimit.check(count += animation.times().size());
    kKeyLimit.check(keys += animation.keyCount());
  }
  if (count == 0) {
    throw Error("NO_CLIP",
                "It has no animation to learn from. Give the same mesh in other poses, or a video of it.");
  }
  std::vector<Sequence> sequences;
  for (size_t index = 0; index < names.size(); ++index) {
    if (animations[index].times().empty()) continue;
    Sequence& sequence = sequences.emplace_back(names[index], animations[index].times());
    for (const float time : sequence.times) {
      const std::vector<Vec3> shape = shapeAt(asset, animations[index], time);
      std::vector<Vec3>& frame = sequence.frames.emplace_back();
      for (const uint32_t vertex : vertices) frame.push_back(shape[vertex]);
    }
  }
  return sequences;
}

}  // namespace marrow
