#include "skeleton/medial/assemble.h"

#include <algorithm>
#include <map>

#include "geometry/segment.h"
#include "skeleton/creature.h"
#include "skeleton/medial/spacing.h"

namespace marrow {
namespace {

constexpr Stride kEarBone{1, 0.13f};
constexpr Stride kTwigBone{1, 0.15f};
constexpr Stride kFinBone{1, 0.09f};
constexpr Stride kTentacleBone{1, 0.12f};
constexpr float kShortestEar = 0.2f;  // of the body's size
constexpr float kLongestCollarbone = 0.09f;

// The joints along one curve, for finding which of them carries a limb.
struct Chain {
  std::vector<float> arcs;
  std::vector<int> joints;
};

class Assembler {
 public:
  Assembler(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame,
            const Spine& spine, bool humanoid)
      : solid_(solid),
        anatomy_(anatomy),
        bodyFrame_(bodyFrame),
        spine_(spine),
        humanoid_(humanoid),
        limbs_(anatomy.limbs.size()),
        stems_(anatomy.limbs.size()) {}

  Skeleton assemble() {
    addTrunk();
    for (size_t limb = 0; limb < anatomy_.limbs.size(); ++limb) addLimb(limb);
    return skeleton_;
  }

 private:
  int addJoint(std::string name, int parent, const Vec3& position) {
    skeleton_.push_back({std::move(name), parent, position});
    return static_cast<int>(skeleton_.size()) - 1;
  }

  void addTip(const std::string& name, int parent, const Vec3& position) {
    skeleton_[addJoint(tipName(name), parent, position)].deforms = false;
  }

  // Returns the last joint. Names go stem_1, stem_2 and so on, then the side.
  int addChain(Chain& chain, const Curve& curve, const std::vector<float>& arcs, int parent,
               const std::string& stem, const std::string& side = "") {
    for (size_t index = 0; index < arcs.size(); ++index) {
      std::string name = stem;
      name.append("_").append(std::to_string(index + 1)).append(side);
      parent = addJoint(std::move(name), parent, curve.at(arcs[index]));
      chain.arcs.push_back(arcs[index]);
      chain.joints.push_back(parent);
    }
    return parent;
  }

  void addTrunk() {
    const Curve& trunk = anatomy_.trunk;
    int last = addJoint("root", -1, trunk.at(spine_.hips));
    forward_ = backward_ = {{spine_.hips}, {last}};
    last = addChain(forward_, trunk, spine_.back, last, "spine");
    last = addChain(forward_, trunk, spine_.neck, last, "neck");
    if (spine_.head) last = head_ = addJoint("head", last, trunk.at(*spine_.head));
    last = addChain(forward_, trunk, spine_.snout, last, "snout");
    addTip(skeleton_[last].name, last, spine_.crown);
    if (spine_.tail.empty()) return;
    last = addChain(backward_, trunk, spine_.tail, 0, "tail");
    addTip(skeleton_[last].name, last, trunk.start());
  }

  // The last joint of a chain that lies before `arc`, or its first.
  static int jointBefore(const Chain& chain, float arc, float sign = 1) {
    int joint = chain.joints.front();
    for (size_t index = 1; index < chain.arcs.size(); ++index) {
      if (sign * chain.arcs[index] < sign * arc) joint = chain.joints[index];
    }
    return joint;
  }

  // -1 when the carrier got no joints.
  [[nodiscard]] int carryingJoint(size_t index) const {
    const Limb& limb = anatomy_.limbs[index];
    if (limb.carrier >= 0) {
      const Chain& carrier = limbs_[limb.carrier];
      return carrier.joints.empty()
                 ? -1
                 : jointBefore(carrier, anatomy_.limbs[limb.carrier].curve.nearestArc(limb.curve.start()));
    }
    const float arc = attachment(anatomy_, limb);
    if (spine_.head && arc > *spine_.head && !bodyFrame_.isLeg[index]) return head_;
    // A limb that joins just past a joint still belongs to the bone before it.
    const float slack = 0.3f * solid_.depthAt(anatomy_.trunk.at(arc));
    if (arc < spine_.hips) return jointBefore(backward_, arc + slack, -1);
    return jointBefore(forward_, (spine_.neck.empty() ? arc : std::min(arc, spine_.neck.front())) - slack);
  }

  // None for a horn or a lock of hair.
  [[nodiscard]] std::vector<float> spaceJoints(size_t index, bool onHead) const {
    const Limb& limb = anatomy_.limbs[index];
    if (limb.isMirrorImage && !limbs_[limb.twin].arcs.empty()) return limbs_[limb.twin].arcs;
    const float length = limb.curve.length() / solid_.size;
    if (onHead) {
      if (limb.carrier >= 0 || length < kShortestEar) return {};
      // The longest pair and the longest single part are enough: ears, say, and a ponytail.
      const auto sameKind = std::ranges::count_if(
          headLimbs_, [&](size_t other) { return (anatomy_.limbs[other].twin < 0) == (limb.twin < 0); });
      if (sameKind >= (limb.twin < 0 ? 1 : 2)) return {};
      return spaceChain(solid_, limb.curve, kEarBone);
    }
    if (limb.carrier >= 0) return spaceChain(solid_, limb.curve, kTwigBone);
    if (limb.twin < 0 && solid_.mirrored) return spaceChain(solid_, limb.curve, kFinBone);
    if (length > 1) return spaceChain(solid_, limb.curve, kTentacleBone);
    return spaceLimb(solid_, limb.curve, humanoid_ || bodyFrame_.isUpright ? 3 : 4);
  }

  [[nodiscard]] std::string sideOf(const Limb& limb) const {
    if (limb.twin < 0) return "";
    const Vec3 apart = limb.curve.start() - anatomy_.limbs[limb.twin].curve.start();
    const float leftward = apart.dot(bodyFrame_.up.cross(bodyFrame_.front));
    const bool isFirst = &limb < &anatomy_.limbs[limb.twin];
    return leftward > 0 || (leftward == 0 && isFirst) ? "_L" : "_R";
  }

  void addLimb(size_t index) {
    const Limb& limb = anatomy_.limbs[index];
    int parent = carryingJoint(index);
    if (parent < 0) return;
    const bool onHead =
        parent == head_ || (limb.carrier >= 0 && std::ranges::count(headLimbs_, limb.carrier) > 0);
    const std::vector<float> arcs = spaceJoints(index, onHead);
    if (arcs.empty()) return;
    if (onHead) headLimbs_.push_back(index);

    const bool isArm = (humanoid_ || bodyFrame_.isUpright) && !bodyFrame_.isLeg[index] && !onHead &&
                       limb.twin >= 0 && limb.carrier < 0 && arcs.size() == 3;
    std::string kind = isArm && humanoid_ ? "arm" : "limb";
    if (bodyFrame_.isLeg[index]) kind = "leg";
    const bool twinIsNamed = limb.twin >= 0 && !stems_[limb.twin].empty();
    const std::string& stem = stems_[index] =
        twinIsNamed ? stems_[limb.twin] : kind + std::to_string(++named_[kind]);
    const std::string side = sideOf(limb);
    if (isArm) {
      const Vec3 breastbone = anatomy_.trunk.at(attachment(anatomy_, limb));
      const Segment collar{limb.curve.start(), breastbone};
      parent = addJoint(stem + "_0" + side, parent,
                        collar.at(std::min(0.75f, kLongestCollarbone * solid_.size / (collar.length() + 1))));
    }
    const int last = addChain(limbs_[index], limb.curve, arcs, parent, stem, side);
    addTip(skeleton_[last].name, last, limb.curve.end());
  }

  const Solid& solid_;
  const MedialBody& anatomy_;
  const BodyFrameGuess& bodyFrame_;
  const Spine& spine_;
  bool humanoid_;
  Skeleton skeleton_;
  Chain forward_;
  Chain backward_;
  int head_ = -1;
  std::vector<Chain> limbs_;
  std::vector<std::string> stems_;
  std::vector<size_t> headLimbs_;
  std::map<std::string, int> named_;
};

}  // namespace

Skeleton assembleSkeleton(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame,
                          const Spine& spine, bool humanoid) {
  return Assembler(solid, anatomy, bodyFrame, spine, humanoid).assemble();
}

}  // namespace marrow
