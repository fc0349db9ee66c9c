#include "splats/parting.h"

#include <algorithm>
#include <cmath>

#include "skin/layout.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kInnerShare =
    0.2f;                     // of a bone's vertices lie within its radius; the rest may be carried objects
constexpr float kRemote = 2;  // radii from its bones, beyond which a vertex is not flesh
constexpr float kMargin = 0.01f;     // of the body's size, on top of that: a finger has next to no radius
constexpr float kGrasp = 0.035f;     // likewise, how far a hand's flesh is from its bones, at most
constexpr float kMinProp = 0.01f;    // of the surface
constexpr float kOffHand = 0.5f;     // of a held thing's spread, from its centre to the hand, at least
constexpr float kFacingAway = 0.5f;  // the cosine between flesh's normal and the line from its bone, at least
constexpr float kBlendEnds = 1.8f;   // upper arm's radii from the shoulder
constexpr float kCutStarts = 2.8f;
constexpr int kSmoothings = 12;

class Parting {
 public:
  Parting(const Mesh& surface, const Solid& solid, const Skeleton& skeleton, Weights& weights)
      : mesh_(solid.proxy.frame.enter(surface)),
        layout_(solid, skeleton),
        size_(solid.size),
        weights_(weights),
        slots_(static_cast<size_t>(weights.influences)),
        neighbours_(surface.positions.size()),
        normals_(surface.positions.size(), Vec3::Zero()) {
    for (const Triangle& triangle : mesh_.triangles) {
      for (size_t corner = 0; corner < 3; ++corner) {
        neighbours_[triangle[corner]].push_back(triangle[(corner + 1) % 3]);
        normals_[triangle[corner]] += areaVector(mesh_, triangle);
      }
    }
    for (int joint = 0; joint < layout_.tree.size(); ++joint) {
      const int parent = layout_.tree.parent(joint);
      const int above = parent < 0 ? -1 : armOf_[parent];
      const bool startsArm = layout_.names[joint].part == Part::kArm && layout_.boneOf[joint] >= 0;
      armOf_.push_back(above < 0 && startsArm ? joint : above);
      const int hand = parent < 0 ? -1 : handOf_[parent];
      const bool startsHand =
          above >= 0 && layout_.names[joint].part == Part::kHand && layout_.boneOf[joint] >= 0;
      handOf_.push_back(hand < 0 && startsHand ? joint : hand);
    }
    measureRadii();
  }

  void run() && {
    for (const std::vector<uint32_t>& part : findRemoteParts()) {
      if (const int hand = findHolder(part); hand >= 0) giveToHand(part, hand);
    }
    for (int joint = 0; joint < layout_.tree.size(); ++joint) {
      if (armOf_[joint] == joint) cutFree(joint);
    }
  }

 private:
  [[nodiscard]] uint32_t count() const { return mesh_.positions.size(); }
  [[nodiscard]] int ownerOf(uint32_t vertex) const { return weights_.joints[vertex * slots_]; }

  [[nodiscard]] Influences read(uint32_t vertex) const {
    Influences influences;
    for (size_t slot = vertex * slots_; slot < (vertex + 1) * slots_; ++slot)
      influences.offer(weights_.joints[slot], weights_.amounts[slot]);
    return influences;
  }

  void write(uint32_t vertex, const Influences& influences) {
    const auto joints = std::span(weights_.joints).subspan(vertex * slots_, slots_);
    const auto amounts = std::span(weights_.amounts).subspan(vertex * slots_, slots_);
    std::ranges::fill(joints, 0);
    std::ranges::fill(amounts, 0.0f);
    keepStrongest(influences, joints, amounts);
  }

  // Null when there is none of those.
  template <class IsEligible>
  [[nodiscard]] const Bone* nearestBone(const Vec3& point, IsEligible isEligible) const {
    const Bone* nearest = nullptr;
    for (const Bone& bone : layout_.bones) {
      if (isEligible(bone.joint) && (nearest == nullptr || bone.distance(point) < nearest->distance(point)))
        nearest = &bone;
    }
    return nearest;
  }

  [[nodiscard]] const Bone* nearestOffArms(const Vec3& point) const {
    return nearestBone(point, [&](int joint) { return armOf_[joint] < 0; });
  }

  void measureRadii() {
    std::vector<std::vector<float>> distances(layout_.tree.size());
    for (uint32_t vertex = 0; vertex < count(); ++vertex)
      distances[ownerOf(vertex)].push_back(layout_.bone(ownerOf(vertex)).distance(mesh_.positions[vertex]));
    for (std::vector<float>& own : distances) {
      std::ranges::sort(own);
      radii_.push_back(own.empty() ? 0 : own[static_cast<size_t>(kInnerShare * own.size())]);
    }
  }

  // Adds the neighbours that `admits`, and theirs.
  template <class Admits>
  void grow(std::vector<uint32_t>& part, std::vector<bool>& isTaken, Admits admits) const {
    for (size_t done = 0; done < part.size();) {
      for (const uint32_t other : neighbours_[part[done++]]) {
        if (isTaken[other] || !admits(other)) continue;
        isTaken[other] = true;
        part.push_back(other);
      }
    }
  }

  // The hands, and all that is too far from its bones to be the flesh of the trunk or a leg.
  [[nodiscard]] std::vector<std::vector<uint32_t>> findRemoteParts() const {
    const auto isRemote = [&](uint32_t vertex) {
      const int owner = ownerOf(vertex);
      if (armOf_[owner] >= 0) return handOf_[owner] >= 0;
      return layout_.bone(owner).distance(mesh_.positions[vertex]) >
             kRemote * radii_[owner] + kMargin * size_;
    };
    std::vector<std::vector<uint32_t>> parts;
    std::vector<bool> isTaken(count());
    for (uint32_t seed = 0; seed < count(); ++seed) {
      if (isTaken[seed] || !isRemote(seed)) continue;
      isTaken[seed] = true;
      std::vector part{seed};
      grow(part, isTaken, isRemote);
      if (part.size() > kMinProp * count()) parts.push_back(std::move(part));
    }
    return parts;
  }

  [[nodiscard]] bool isOfHand(uint32_t vertex) const {
    const int owner = ownerOf(vertex);
    return handOf_[owner] >= 0 && layout_.bone(owner).distance(mesh_.positions[vertex]) < kGrasp * size_;
  }

  // The hand that holds the rest of a part, or -1. A skirt or a mitten is no such thing: it wraps around
  // bones.
  [[nodiscard]] int findHolder(std::span<const uint32_t> part) const {
    std::vector<int> votes(layout_.tree.size());
    std::vector<Vec3> held;
    for (const uint32_t vertex : part) {
      if (const int hand = handOf_[ownerOf(vertex)]; hand >= 0) ++votes[hand];
      if (!isOfHand(vertex)) held.push_back(mesh_.positions[vertex]);
    }
    const auto holder = std::ranges::max_element(votes);
    if (*holder == 0 || held.size() < kMinProp * count()) return -1;
    Vec3 centre = Vec3::Zero();
    for (const Vec3& point : held) centre += point / held.size();
    float variance = 0;
    for (const Vec3& point : held) variance += (point - centre).squaredNorm() / held.size();
    const auto isAround = [&](const Bone& bone) {
      return bone.distance(centre) < (armOf_[bone.joint] < 0 ? 1 : kOffHand) * std::sqrt(variance);
    };
    if (nearestOffArms(centre) == nullptr || std::ranges::any_of(layout_.bones, isAround)) return -1;
    return static_cast<int>(holder - votes.begin());
  }

  // The side of an object that leans on the body faces the body's bones, so the object ends where the normals
  // flip.
  void giveToHand(std::vector<uint32_t> part, int hand) {
    std::vector<bool> isTaken(count());
    for (const uint32_t vertex : part) isTaken[vertex] = true;
    grow(part, isTaken, [&](uint32_t vertex) {
      const Vec3& point = mesh_.positions[vertex];
      const Bone& bone = *nearestOffArms(point);
      const Vec3 outward = point - bone.nearest(point).foot;
      if (armOf_[ownerOf(vertex)] >= 0) return false;
      return outward.norm() > kRemote * radii_[bone.joint] ||
             (outward.norm() > radii_[bone.joint] &&
              outward.normalized().dot(normals_[vertex].normalized()) < kFacingAway);
    });
    // The fingers and the wrist keep their own weights.
    const int forearm = layout_.tree.parent(hand);
    InfluenceMean mean;
    for (const uint32_t vertex : part) {
      if (isOfHand(vertex) && handOf_[ownerOf(vertex)] != hand) continue;
      const bool isWrist = layout_.bone(hand).distance(mesh_.positions[vertex]) < kGrasp * size_;
      const Influences old = read(vertex);
      for (const auto& [joint, amount] : old.all())
        mean.add(isWrist && joint == forearm ? joint : hand, amount);
      write(vertex, mean.take());
    }
  }

  [[nodiscard]] std::vector<float> smoothed(std::vector<float> values) const {
    for (int pass = 0; pass < kSmoothings; ++pass) {
      const std::vector<float> last = values;
      for (uint32_t vertex = 0; vertex < count(); ++vertex) {
        for (const uint32_t other : neighbours_[vertex]) values[vertex] += last[other];
        values[vertex] /= static_cast<float>(neighbours_[vertex].size() + 1);
      }
    }
    return values;
  }

  // Makes the arm's joints hold `wanted` of a vertex, where they now hold `share`.
  void reshare(uint32_t vertex, int arm, float share, float wanted) {
    const Influences old = read(vertex);
    InfluenceMean mean;
    for (const bool isArm : {false, true}) {
      const auto isOnSide = [&](int joint) { return (armOf_[joint] == arm) == isArm; };
      const float has = isArm ? share : 1 - share;
      const float gets = isArm ? wanted : 1 - wanted;
      if (has > 1e-3f) {
        for (const auto& [joint, amount] : old.all())
          mean.add(joint, isOnSide(joint) ? amount * gets / has : 0);
      } else if (const Bone* bone = nearestBone(mesh_.positions[vertex], isOnSide)) {
        mean.add(bone->joint, gets);
      }
    }
    if (const Influences mixed = mean.take(); !mixed.all().empty()) write(vertex, mixed);
  }

  void cutFree(int arm) {
    std::vector<float> shares(count());
    for (size_t slot = 0; slot < weights_.joints.size(); ++slot)
      shares[slot / slots_] += armOf_[weights_.joints[slot]] == arm ? weights_.amounts[slot] : 0;
    const std::vector<float> even = smoothed(shares);
    const float radius = std::max(radii_[arm], kMargin * size_);
    for (uint32_t vertex = 0; vertex < count(); ++vertex) {
      const float radii = (mesh_.positions[vertex] - layout_.tree.position(arm)).norm() / radius;
      const float sharpness = std::clamp((radii - kBlendEnds) / (kCutStarts - kBlendEnds), 0.0f, 1.0f);
      const float wanted = std::lerp(shares[vertex], even[vertex] > 0.5f ? 1.0f : 0.0f, sharpness);
      if (std::abs(wanted - shares[vertex]) > 1e-5f) reshare(vertex, arm, shares[vertex], wanted);
    }
  }

  Mesh mesh_;  // in voxels, as the layout is
  Layout layout_;
  float size_;
  Weights& weights_;
  size_t slots_;
  std::vector<std::vector<uint32_t>> neighbours_;
  std::vector<Vec3> normals_;
  std::vector<int> armOf_;    // by joint: the upper arm that carries it, or -1
  std::vector<int> handOf_;   // likewise
  std::vector<float> radii_;  // by joint
};

}  // namespace

void partArms(const Mesh& surface, const Solid& solid, const Skeleton& skeleton, Weights& weights) {
  Parting(surface, solid, skeleton, weights).run();
}

}  // namespace marrow
