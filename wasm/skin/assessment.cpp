#include "skin/assessment.h"

#include <set>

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

// Flaws of one kind in the same parts, such as those of every joint of a finger, count as one.
class Findings {
 public:
  void add(const char* code, const PartName& part, const PartName* other, float severity,
           const Vec3& position) {
    Notice notice{code, {{"part", part.plain}}};
    if (other != nullptr) notice.values["other"] = other->plain;
    Finding& finding = findings_[notice];
    finding.joints.insert(part.joint);
    if (other != nullptr) finding.joints.insert(other->joint);
    finding.severity += severity;
    finding.bounds.extend(position);
  }

  // Those whose severities add up to one.
  [[nodiscard]] std::vector<Flaw> worst(const Solid& solid) const {
    std::vector<std::pair<Notice, Finding>> ranked(findings_.begin(), findings_.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.severity; });
    std::vector<Flaw> flaws;
    for (auto& [notice, finding] : ranked) {
      if (finding.severity < 1 || flaws.size() == kMaxFlaws) break;
      notice.joints.assign(finding.joints.begin(), finding.joints.end());
      const float radius = std::max(finding.bounds.diagonal().norm() / 2, 0.02f * solid.size);
      flaws.push_back(
          {notice, solid.proxy.frame.leave(finding.bounds.center()), radius * solid.proxy.frame.unit});
    }
    return flaws;
  }

 private:
  struct Finding {
    float severity = 0;
    Box bounds;
    std::set<std::string> joints;
  };
  std::map<Notice, Finding> findings_;
};

// The thinner or farther part first: the hand is fused to the hip, not the hip to the hand.
std::pair<int, int> inOrderOfMention(const Layout& layout, int a, int b) {
  const bool swaps = std::pair(layout.tree.depth(a), layout.names[b].plain) <
                     std::pair(layout.tree.depth(b), layout.names[a].plain);
  return swaps ? std::pair(b, a) : std::pair(a, b);
}

// Each check returns the share of the surface that is affected.
float findTears(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights,
                const std::vector<bool>& isExcused, Findings& findings) {
  const Seams seams(mesh, layout, weights);
  float torn = 0;
  for (const Triangle& triangle : mesh.triangles) {
    if (std::ranges::any_of(triangle, [&](uint32_t corner) -> bool { return isExcused[corner]; })) continue;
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
        const auto [part, other] = inOrderOfMention(layout, first, second);
        findings.add("PARTS_FUSED", layout.names[part], &layout.names[other], share / kMinFused, position);
      } else {
        findings.add("SURFACE_STRETCHES", layout.names[pull.joint], nullptr, share / kMinStretched, position);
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
    findings.add("JOINT_OUTSIDE", layout.names[bone.joint], nullptr, shares[bone.joint] / kMinAdrift,
                 position);
  }
  return adrift;
}

// A limb that the skeleton missed lies much farther from its bone than the body there is thick.
float findBoneless(const Solid& solid, const Layout& layout, const std::vector<Influences>& weights,
                   const std::vector<bool>& isExcused) {
  float boneless = 0;
  for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
    if (isExcused[vertex]) continue;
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

SkinAssessment assessSkin(const Solid& solid, const Layout& layout, const Weights& weights,
                          std::span<const uint32_t> excused) {
  std::vector<Influences> onProxy = gatherWeights(solid.proxy, weights);
  // Weights from elsewhere may leave a vertex bare, or on a joint that has no bone.
  for (Influences& influences : onProxy) {
    if (influences.all().empty() || layout.boneOf[influences.strongest().joint] < 0)
      influences = Influences::only(layout.bones.front().joint);
  }
  std::vector<bool> isExcused(onProxy.size());
  for (const uint32_t vertex : excused) isExcused[solid.proxy.vertexOf[vertex]] = true;
  Findings findings;
  const float faults = findTears(solid.proxy.mesh, layout, onProxy, isExcused, findings) / kTornScale +
                       findStrayJoints(solid, layout, onProxy, findings) / kAdriftScale +
                       findBoneless(solid, layout, onProxy, isExcused) / kBonelessScale;
  return {findings.worst(solid), std::exp(-faults)};
}

}  // namespace marrow
