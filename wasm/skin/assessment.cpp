#include "skin/assessment.h"

#include <cctype>

#include "skin/cleanup/seams.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kTearStrain = 4.5f;  // edge lengths a radian: such an edge doubles in a bend of 15 degrees
// Shares of the surface that earn a warning.
constexpr float kMinFused = 0.001f;
constexpr float kMinStretched = 0.01f;
constexpr float kMinAdrift = 0.005f;
constexpr float kStrayJoint = 0.03f;  // of the body's size, from the surface that it holds
constexpr size_t kMaxFlaws = 4;
// Quality falls by a factor of e with each of these shares of the surface.
constexpr float kTornScale = 0.15f;
constexpr float kBonelessScale = 0.6f;
constexpr float kBonelessGap = 0.04f;  // of the body's size
constexpr float kAdriftScale = 0.5f;

// Flaws of one wording, such as those of every joint of a finger, count as one.
class Findings {
 public:
  void add(const std::string& message, float severity, const Vec3& position) {
    Finding& finding = findings_[message];
    finding.severity += severity;
    finding.bounds.extend(position);
  }

  // Those whose severities add up to one.
  [[nodiscard]] std::vector<Flaw> worst(const Solid& solid) const {
    std::vector<std::pair<std::string, Finding>> ranked(findings_.begin(), findings_.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.severity; });
    std::vector<Flaw> flaws;
    for (auto& [message, finding] : ranked) {
      if (finding.severity < 1 || flaws.size() == kMaxFlaws) break;
      message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
      const float radius = std::max(finding.bounds.diagonal().norm() / 2, 0.02f * solid.size);
      flaws.push_back(
          {message, solid.proxy.frame.leave(finding.bounds.center()), radius * solid.proxy.frame.unit});
    }
    return flaws;
  }

 private:
  struct Finding {
    float severity = 0;
    Box bounds;
  };
  std::map<std::string, Finding> findings_;
};

// Names the thinner or farther part first: the hand is fused to the hip, not the hip to the hand.
std::string fusedMessage(const Layout& layout, int a, int b) {
  if (std::pair(layout.tree.depth(a), layout.names[b].plain) <
      std::pair(layout.tree.depth(b), layout.names[a].plain))
    std::swap(a, b);
  return layout.names[a].plain + " is fused to " + layout.names[b].plain +
         ", so the surface between them will stretch. Model them apart.";
}

// Each check returns the share of the surface that is affected.
float findTears(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights,
                Findings& findings) {
  const Seams seams(mesh, layout, weights);
  float torn = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t side = 0; side < 3; ++side) {
      const uint32_t a = triangle[side];
      const uint32_t b = triangle[(side + 1) % 3];
      const Vec3& position = mesh.positions[a];
      const Pull pull = layout.tree.pull(position, weights[a], weights[b]);
      if (pull.length <= kTearStrain * (position - mesh.positions[b]).norm() + 0.01f) continue;
      const float share = areaVector(mesh, triangle).norm() / layout.topology.area;
      torn += share;
      const int first = weights[a].strongest().joint;
      const int second = weights[b].strongest().joint;
      if (seams.isFused(a, b) && layout.names[first].plain != layout.names[second].plain) {
        findings.add(fusedMessage(layout, first, second), share / kMinFused, position);
      } else {
        findings.add("the surface will stretch where " + layout.names[pull.joint].plain + " bends.",
                     share / kMinStretched, position);
      }
      break;
    }
  }
  return torn;
}

float findStrayJoints(const Solid& solid, const Layout& layout, const std::vector<Influences>& weights,
                      Findings& findings) {
  const std::vector<Vec3>& positions = solid.proxy.mesh.positions;
  std::vector<float> shares(layout.tree.size());
  for (size_t vertex = 0; vertex < weights.size(); ++vertex)
    shares[weights[vertex].strongest().joint] += layout.topology.areas[vertex] / layout.topology.area;
  float adrift = 0;
  for (const Bone& bone : layout.bones) {
    const Vec3& position = layout.tree.position(bone.joint);
    const auto isNear = [&](const Vec3& point) {
      return (point - position).norm() < kStrayJoint * solid.size;
    };
    if (solid.depthAt(position) > 0 || std::ranges::any_of(positions, isNear)) continue;
    adrift += shares[bone.joint];
    findings.add("the joint of " + layout.names[bone.joint].plain + " lies outside the body. Move it inside.",
                 shares[bone.joint] / kMinAdrift, position);
  }
  return adrift;
}

// A limb that the skeleton missed lies much farther from its bone than the body there is thick.
float findBoneless(const Solid& solid, const Layout& layout, const std::vector<Influences>& weights) {
  float boneless = 0;
  for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
    const Vec3& point = solid.proxy.mesh.positions[vertex];
    const Vec3 foot = layout.bone(weights[vertex].strongest().joint).nearest(point).foot;
    const float beyond = (point - foot).norm() - solid.depthAt(foot);
    boneless +=
        layout.topology.areas[vertex] * std::clamp(beyond / (kBonelessGap * solid.size) - 1, 0.0f, 1.0f);
  }
  return boneless / layout.topology.area;
}

}  // namespace

SkinAssessment assessSkin(const Solid& solid, const Skeleton& skeleton, const Weights& weights) {
  return assessSkin(solid, Layout(solid, skeleton), weights);
}

SkinAssessment assessSkin(const Solid& solid, const Layout& layout, const Weights& weights) {
  std::vector<Influences> onProxy = gatherWeights(solid.proxy, weights);
  // Weights from elsewhere may leave a vertex bare, or on a joint that has no bone.
  for (Influences& influences : onProxy) {
    if (influences.all().empty() || layout.boneOf[influences.strongest().joint] < 0)
      influences = Influences::only(layout.bones.front().joint);
  }
  Findings findings;
  const float faults = findTears(solid.proxy.mesh, layout, onProxy, findings) / kTornScale +
                       findStrayJoints(solid, layout, onProxy, findings) / kAdriftScale +
                       findBoneless(solid, layout, onProxy) / kBonelessScale;
  return {findings.worst(solid), std::exp(-faults)};
}

}  // namespace marrow
