#include "skin/cleanup/rigid_parts.h"

#include <optional>

#include "skin/joint_regions.h"

namespace marrow {
namespace {

constexpr float kSocketReach = 0.02f;  // of the body's size: all that an eye with no ball may move
constexpr float kTrinket = 0.025f;     // radius, of the body's size
constexpr float kFirmHold = 0.8f;      // a shell's mean weight on its strongest joint
constexpr float kOpenRim = 1.0f;       // over the root of the area; a sleeve has about five
constexpr float kLooseHold = 0.4f;     // the least weight anywhere on an open shell that is still rigid
constexpr float kHomeShare = 0.5f;     // of a joint's area
constexpr float kPropReach = 3;        // in girths of the joint that holds it
constexpr int kArmBones = 3;  // that a shield may cover: the forearm, the upper arm and the collarbone
constexpr float kLargestEye = 0.12f;  // radius, of the body's size
// A robot has many shells, and rigid ones on much of its surface. Its other shells are then made rigid at a
// lower threshold.
constexpr size_t kAssemblyShells = 20;
constexpr float kAssemblyShare = 0.25f;
constexpr float kAssemblyHold = 0.45f;

class RigidityClassifier {
 public:
  RigidityClassifier(const Solid& solid, const Layout& layout, const std::vector<Influences>& weights)
      : solid_(solid),
        layout_(layout),
        weights_(weights),
        regions_(solid.proxy.mesh, layout, weights),
        grips_(layout.tree.size(), -1) {
    for (const Bone& bone : layout.bones) {
      const int parent = layout.tree.parent(bone.joint);
      const Part part = layout.names[bone.joint].part;
      if (parent >= 0 && grips_[parent] >= 0)
        grips_[bone.joint] = grips_[parent];
      else if (part == Part::kHand)
        grips_[bone.joint] = bone.joint;
    }
  }

  // The joint with most rigid area is left out, so that hair in many shells is not taken for a robot.
  [[nodiscard]] bool isAssembly() const {
    const std::vector<Shell>& shells = layout_.topology.shells;
    if (shells.size() < kAssemblyShells) return false;
    std::vector<float> held(layout_.tree.size());
    float total = 0;
    for (size_t index = 0; index < shells.size(); ++index) {
      if (const std::optional<Influences> rigid = rigidWeights(index, false)) {
        held[rigid->strongest().joint] += shells[index].area;
        total += shells[index].area;
      }
    }
    const float most = std::ranges::max(held);
    return total - most > kAssemblyShare * (layout_.topology.area - most);
  }

  [[nodiscard]] std::optional<Influences> rigidWeights(size_t index, bool inAssembly) const {
    const Shell& shell = layout_.topology.shells[index];
    const Influences& mean = regions_.onShells[index];
    const auto [holder, hold] = mean.strongest();
    if (const int hand = holdingHand(shell, mean); hand >= 0 && !isBody(shell)) return Influences::only(hand);
    const auto livesHere = [&](const Influence& other) {
      return other.amount * shell.area > kHomeShare * regions_.areas[other.joint];
    };
    if (std::ranges::any_of(mean.all().subspan(1), livesHere)) return std::nullopt;

    // Fewer vertices are the loose faces of a soup, which would crack.
    if (shell.vertices.size() <= 4) return std::nullopt;
    if (inAssembly && hold > kAssemblyHold) return Influences::only(holder);
    const bool isClosed = shell.rim < kOpenRim * std::sqrt(shell.area);
    if (hold > kFirmHold && (isClosed || minWeight(shell, holder) > kLooseHold))
      return Influences::only(holder);
    // A small shell such as a button stays rigid, with the mean of its blended weights.
    if (isClosed && shell.radius < kTrinket * solid_.size) return mean;
    return std::nullopt;
  }

 private:
  [[nodiscard]] float minWeight(const Shell& shell, int joint) const {
    float least = 1;
    for (const uint32_t vertex : shell.vertices) least = std::min(least, weights_[vertex].on(joint));
    return least;
  }

  // Whether more bones live in it than an arm has. A shield fused to a thin body can be most of its surface.
  [[nodiscard]] bool isBody(const Shell& shell) const {
    std::vector<float> areas(layout_.tree.size());
    for (const uint32_t vertex : shell.vertices) {
      for (const auto& [joint, amount] : weights_[vertex].all())
        areas[joint] += amount * layout_.topology.areas[vertex];
    }
    return std::ranges::count_if(layout_.bones, [&](const Bone& bone) {
             return grips_[bone.joint] < 0 && areas[bone.joint] > kHomeShare * regions_.areas[bone.joint];
           }) > kArmBones;
  }

  // The hand that has most of a shell, if that shell reaches far beyond its bones as no glove does; or -1.
  [[nodiscard]] int holdingHand(const Shell& shell, const Influences& mean) const {
    InfluenceMean byHand;
    for (const auto& [joint, amount] : mean.all())
      byHand.add(grips_[joint] < 0 ? joint : grips_[joint], amount);
    const auto [hand, hold] = byHand.take().strongest();
    const int arm = layout_.tree.parent(hand);
    if (grips_[hand] < 0 || hold < 0.4f || arm < 0) return -1;
    const float forearm = (layout_.tree.position(hand) - layout_.tree.position(arm)).norm();
    float far = 0;
    for (const uint32_t vertex : shell.vertices) {
      const Vec3& point = solid_.proxy.mesh.positions[vertex];
      const float gap = layout_.bone(weights_[vertex].strongest().joint).distance(point);
      if (gap > std::max(0.5f * forearm, kPropReach * solid_.depthAt(layout_.tree.position(hand))))
        far += layout_.topology.areas[vertex];
    }
    return far > 0.4f * shell.area ? hand : -1;
  }

  const Solid& solid_;
  const Layout& layout_;
  const std::vector<Influences>& weights_;
  JointRegions regions_;
  std::vector<int> grips_;  // by joint: the hand that it is part of, or -1
};

// How far from an eye's joint its ball reaches; zero when it has none.
float eyeballReach(const Solid& solid, const Topology& topology, const Vec3& eye) {
  const auto offCentre = [&](const Shell& shell) {
    return (shell.centre - eye).norm() / (shell.radius + 1e-6f);
  };
  const Shell* ball = nullptr;
  for (const Shell& shell : topology.shells) {
    const bool isSmall = shell.radius < kLargestEye * solid.size && shell.area < 0.05f * topology.area;
    if (isSmall && offCentre(shell) < (ball == nullptr ? 1.5f : offCentre(*ball))) ball = &shell;
  }
  float reach = 0;
  if (ball == nullptr) return reach;
  for (const uint32_t vertex : ball->vertices)
    reach = std::max(reach, (solid.proxy.mesh.positions[vertex] - eye).norm());
  return reach;
}

Influences handedOver(const Influences& influences, int from, int to, InfluenceMean& mean) {
  for (const auto& [joint, amount] : influences.all()) mean.add(joint == from ? to : joint, amount);
  return mean.take();
}

}  // namespace

void holdRigidParts(const Solid& solid, const Layout& layout, std::vector<Influences>& weights) {
  const std::vector<Shell>& shells = layout.topology.shells;
  if (shells.size() == 1) return;
  const RigidityClassifier classifier(solid, layout, weights);
  const bool isAssembly = classifier.isAssembly();
  for (size_t index = 0; index < shells.size(); ++index) {
    if (const std::optional<Influences> rigid = classifier.rigidWeights(index, isAssembly)) {
      for (const uint32_t vertex : shells[index].vertices) weights[vertex] = *rigid;
    }
  }
}

void pinEyes(const Solid& solid, const Layout& layout, std::vector<Influences>& weights) {
  InfluenceMean mean;
  for (const Bone& bone : layout.bones) {
    const int eye = bone.joint;
    const int head = layout.tree.parent(eye);
    if (layout.names[eye].part != Part::kEye || head < 0 || layout.boneOf[head] < 0) continue;
    const Vec3& centre = layout.tree.position(eye);
    const float reach = 1.15f * eyeballReach(solid, layout.topology, centre);  // an iris lies just outside
    if (reach == 0) {
      for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
        if ((solid.proxy.mesh.positions[vertex] - centre).norm() > kSocketReach * solid.size)
          weights[vertex] = handedOver(weights[vertex], eye, head, mean);
      }
      continue;
    }
    for (const Shell& shell : layout.topology.shells) {
      const bool isBall = std::ranges::all_of(shell.vertices, [&](uint32_t vertex) {
        return (solid.proxy.mesh.positions[vertex] - centre).norm() < reach;
      });
      for (const uint32_t vertex : shell.vertices)
        weights[vertex] = isBall ? Influences::only(eye) : handedOver(weights[vertex], eye, head, mean);
    }
  }
}

}  // namespace marrow
