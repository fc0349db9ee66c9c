#include "skin/cleanup/seams.h"

namespace marrow {
namespace {

constexpr float kFarJoint = 2.2f;  // in distances from the surface to its bones
constexpr float kCrease = 0.1f;    // radians across an edge

bool isOfArm(Part part) {
  return part == Part::kArm || part == Part::kHand || part == Part::kFinger;
}

}  // namespace

Seams::Seams(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights)
    : mesh_(mesh), layout_(layout) {
  for (const Influences& influences : weights) owners_.push_back(influences.strongest().joint);
  const std::vector<Vec3>& normals = layout.topology.normals;
  for (uint32_t a = 0; a < owners_.size(); ++a) {
    for (const uint32_t b : layout.topology.neighbours[a]) {
      if (a > b || !areStrangers(a, b)) continue;
      const Vec3 edge = mesh.positions[b] - mesh.positions[a];
      // No cloth joins a hand to anything, even where the surface between them is smooth.
      const bool onArm = isOfArm(layout.names[owners_[a]].part) || isOfArm(layout.names[owners_[b]].part);
      const bool onWing =
          layout.names[owners_[a]].part == Part::kWing || layout.names[owners_[b]].part == Part::kWing;
      folds_[keyOf(a, b)] +=
          onArm && !onWing ? 1 : (normals[a] - normals[b]).dot(edge) - kCrease * edge.norm();
    }
  }
}

bool Seams::isFused(uint32_t a, uint32_t b) const {
  if (!areStrangers(a, b)) return false;
  const auto fold = folds_.find(keyOf(a, b));
  return fold != folds_.end() && fold->second > 0;
}

bool Seams::areStrangers(uint32_t a, uint32_t b) const {
  const int first = owners_[a];
  const int second = owners_[b];
  const JointTree& tree = layout_.tree;
  if (tree.hops(first, second) < (tree.carries(first, second) || tree.carries(second, first) ? 3 : 2))
    return false;
  const Vec3 middle = (mesh_.positions[a] + mesh_.positions[b]) / 2;
  const float girth = (layout_.bone(first).distance(middle) + layout_.bone(second).distance(middle)) / 2;
  return tree.lever(middle, first, second) > kFarJoint * girth;
}

Seams::Key Seams::keyOf(uint32_t a, uint32_t b) const {
  const auto [low, high] = std::minmax(owners_[a], owners_[b]);
  return {layout_.topology.shellOf[a], static_cast<uint32_t>(low), static_cast<uint32_t>(high)};
}

}  // namespace marrow
