#include "separation/separate.h"

#include <optional>

#include "anatomy/joint_names.h"
#include "separation/cut.h"
#include "separation/limb_shares.h"
#include "separation/segment.h"
#include "separation/sides.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

using Kind = Separable::Kind;

constexpr float kBaseEvidence = 1.5f;  // log-odds
constexpr float kSettled = 30;         // likewise, of what is a base or a prop already
constexpr float kInHand = 0.85f;       // of a point's weight, for a prop to stay joined there
constexpr float kCloth = 0.3f;         // a chance
constexpr float kCreased = 0.72f;      // the mean cost of a run in a crease, where flat is one
// Shares of the surface that the web would cover, in a turn of a radian.
constexpr float kLeastWeb = 0.002f;
constexpr float kLeastSpike = 0.0002f;    // for a contact that is apart from the joint
constexpr float kLeastStrained = 0.001f;  // of the surface
constexpr float kStrained = 1.2f;         // times the steepest blend
constexpr float kJointReach = 3.5f;       // girths beyond the end of a cut
// By kind: `leastPiece`. A hand divides a staff in two, and a body is as large as any part of its base.
constexpr std::array kLeastPieces{0.02f, 0.02f, 0.25f};

bool isAroundJoint(const Separable& limb, const Vec3& point) {
  return (point - limb.axis[0]).norm() < limb.stop + kJointReach * limb.girth;
}

// It is far quicker to ask the proxy than the mesh.
struct Survey {
  bool mayBeFused = false;  // the evidence changes somewhere that might be cut
  bool isStrained = false;
};

Survey survey(const Solid& solid, const Separable& limb, std::span<const Influences> onProxy) {
  const Mesh& mesh = solid.proxy.mesh;
  std::vector<float> shares;
  std::vector<bool> isInside;
  isInside.reserve(onProxy.size());
  for (uint32_t vertex = 0; vertex < onProxy.size(); ++vertex)
    isInside.push_back(limb.evidence(shares.emplace_back(shareOf(onProxy[vertex], limb.isBelow)), vertex) >
                       0);
  Survey found;
  float strained = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [least, most] =
        std::ranges::minmax(triangle, {}, [&](uint32_t corner) { return shares[corner]; });
    const Vec3& place = mesh.positions[least];
    if (isInside[triangle[0]] != isInside[triangle[1]] || isInside[triangle[0]] != isInside[triangle[2]])
      found.mayBeFused |= limb.along(place) > limb.stop + 0.5f * limb.girth;
    if (limb.steepest > 0 &&
        shares[most] - shares[least] > kStrained * limb.stepOver(place, mesh.positions[most]))
      strained += areaVector(mesh, triangle).norm();
  }
  found.isStrained = strained > kLeastStrained * surfaceArea(mesh);
  return found;
}

class Separator {
 public:
  Separator(const LabelledMesh& labelled, const Skeleton& skeleton, const SeparationOptions& options,
            const Weights& weights)
      : labelled_(labelled),
        solid_(labelled.solid),
        skeleton_(skeleton),
        options_(options),
        cut_(labelled.mesh, weights, solid_.proxy.frame),
        area_(surfaceArea(solid_.proxy.mesh)),
        rigidParts_(cut_.surface.positions.size(), -1) {}

  void takeRigid(const Separable& part, int index) {
    std::vector<bool> isInside = findFaces(part);
    const bool isDropped = part.kind == Kind::Base && options_.dropsBase;
    if (options_.cutsLimbs || isDropped) cutFree(part, isInside);
    const std::vector<uint8_t> sides = sidesOf(cut_.surface, isInside);
    for (uint32_t point = 0; point < sides.size(); ++point) {
      if ((sides[point] & kInside) == 0) continue;
      rigidParts_[point] = index;
      if (part.kind == Kind::Prop) pin(cut_.weights, point, part.joint);
    }
    hands_.push_back(part.joint);
    if (isDropped) isDropped_ = std::move(isInside);
  }

  // With `seeksFaces` false it is known to be free already.
  void takeLimb(const Separable& limb, bool seeksFaces) {
    std::vector<bool> isInside = seeksFaces ? findFaces(limb) : std::vector<bool>();
    const bool isCut = seeksFaces && options_.cutsLimbs && cutFree(limb, isInside);
    const bool keepsApart = isCut || options_.wasCut || holdsProp(limb);
    if (!keepsApart && limb.steepest == 0) return;
    LimbShares shares(cut_, limb);
    if (keepsApart) shares.keepApart(isInside, solid_.size);
    if (limb.steepest > 0) {
      // Where an arm stays fused, neither part should drag the other.
      std::vector<bool> isFixed;
      isFixed.reserve(rigidParts_.size());
      for (size_t point = 0; point < rigidParts_.size(); ++point)
        isFixed.push_back(rigidParts_[point] >= 0 ||
                          (limb.isArm && !isAroundJoint(limb, cut_.surface.positions[point])));
      shares.limitStrain(isFixed);
    }
    shares.apply();
    changesWeights_ = true;
  }

  [[nodiscard]] bool holdsProp(const Separable& limb) const {
    return limb.isArm &&
           std::ranges::any_of(hands_, [&](int hand) { return hand >= 0 && limb.isBelow[hand]; });
  }

  Separation finish(Weights& weights) && {
    isDropped_.resize(cut_.corners.size());
    result_.changes = cut_.changes(isDropped_);
    if (changesWeights_ || !hands_.empty()) weights = cut_.vertexWeights();
    for (uint32_t vertex = 0; vertex < cut_.vertexCount() && !hands_.empty(); ++vertex)
      result_.rigidParts.push_back(rigidParts_[cut_.pointOf(vertex)]);
    for (const auto& [notice, bounds] : marks_) {
      const Frame& frame = solid_.proxy.frame;
      result_.cuts.push_back(
          {notice, frame.leave(bounds.center()), frame.unit * bounds.diagonal().norm() / 2});
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] uint32_t standIn(uint32_t point) const { return solid_.proxy.vertexOf[cut_.vertexAt[point]]; }

  [[nodiscard]] float evidenceAt(const Separable& part, uint32_t point) const {
    if (part.kind == Kind::Base)
      return labelled_.isBase[cut_.vertexAt[point]] ? kBaseEvidence : -kBaseEvidence;
    // An earlier part fills its small gaps, and so may have taken what was declared to be of this one.
    const bool isCertain = part.kind == Kind::Prop && part.chances[standIn(point)] == 1;
    if (const int rigid = rigidParts_[point]; rigid >= 0 && !isCertain)
      return part.kind == Kind::Limb && hands_[rigid] >= 0 && part.isBelow[hands_[rigid]] ? kSettled
                                                                                          : -kSettled;
    return part.evidence(cut_.shareAt(point, part.isBelow), standIn(point));
  }

  const Creases& creases() { return creases_ ? *creases_ : creases_.emplace(cut_, labelled_); }

  [[nodiscard]] std::vector<bool> findFaces(const Separable& part) {
    std::vector<float> evidence(cut_.surface.positions.size());
    for (uint32_t point = 0; point < evidence.size(); ++point) evidence[point] = evidenceAt(part, point);
    return segment(cut_, creases(), evidence, solid_.size, kLeastPieces.at(static_cast<size_t>(part.kind)));
  }

  [[nodiscard]] bool isFree(const Separable& part, uint32_t point) const {
    const Vec3& position = cut_.surface.positions[point];
    if (part.kind == Kind::Base || part.isUnderHem) return true;
    if (part.kind == Kind::Prop)
      return cut_.shareAt(point, part.isBelow) < kInHand || (position - part.axis[0]).norm() > part.stop;
    const bool isCloth = labelled_.chances(indexOf(SurfaceLabel::kCloth), standIn(point)) > kCloth;
    return part.along(position) > part.stop && (part.isArm || !isCloth) && !part.isWrapped(solid_, position);
  }

  // A skirt and a wing's membrane are smooth where two limbs share them.
  [[nodiscard]] bool wouldShow(const Separable& part, const BoundaryRun& run) {
    if (part.kind == Kind::Base) return true;
    const bool isApart = !run.isHeld[0] && !run.isHeld[1];
    float length = 0;
    float cost = 0;
    float web = 0;
    for (const auto& [inside, outside] : run.steps) {
      const Vec3& position = cut_.surface.positions[inside.low];
      const float step = (cut_.surface.positions[inside.high] - position).norm();
      const float lever = isApart || part.kind == Kind::Prop
                              ? (position - part.axis[0]).norm()
                              : std::max(part.along(position) - part.stop, 0.0f);
      length += step;
      cost += step * creases().cost(inside, outside);
      web += step * lever;
    }
    const bool needsCrease = part.kind == Kind::Limb && !part.isArm;
    return web > (isApart ? kLeastSpike : kLeastWeb) * area_ && (!needsCrease || cost < kCreased * length);
  }

  void mark(const Separable& part, const BoundaryRun& run) {
    constexpr std::array kinds{"base", "prop", "limb"};
    Notice notice{"CUT_FREE", {{"kind", kinds.at(static_cast<size_t>(part.kind))}}};
    if (part.joint >= 0) {
      notice.values["part"] = readPartName(skeleton_[part.joint].name).plain;
      notice.joints = {skeleton_[part.joint].name};
    }
    for (const uint32_t point : run.points) {
      marks_[notice].extend(cut_.surface.positions[point]);
      result_.cutVertices.push_back(cut_.vertexAt[point]);
    }
  }

  // Returns whether anything was cut.
  bool cutFree(const Separable& part, std::vector<bool>& isInside) {
    std::vector<BoundaryRun> runs =
        findFreeRuns(cut_, isInside, [&](uint32_t point) { return isFree(part, point); }, part.girth);
    std::erase_if(runs, [&](const BoundaryRun& run) { return !wouldShow(part, run); });
    if (runs.empty()) return false;
    for (const BoundaryRun& run : runs) mark(part, run);
    if (!appearance_) appearance_ = options_.appearance();
    cutAlong(cut_, runs, solid_, *appearance_, part.kind != Kind::Base, isInside);
    for (size_t point = rigidParts_.size(); point < cut_.surface.positions.size(); ++point)
      rigidParts_.push_back(int{rigidParts_[cut_.originOf(point)]});
    return true;
  }

  const LabelledMesh& labelled_;
  const Solid& solid_;
  const Skeleton& skeleton_;
  const SeparationOptions& options_;
  CutMesh cut_;
  std::optional<Creases> creases_;  // made when faces are first sought, which is before any cut
  float area_;
  std::vector<int> rigidParts_;  // by point
  std::vector<int> hands_;       // by rigid part; -1 for a base
  std::vector<bool> isDropped_;  // by face
  std::optional<Appearance> appearance_;
  std::map<Notice, Box> marks_;
  bool changesWeights_ = false;
  Separation result_;
};

}  // namespace

Separation separate(const LabelledMesh& labelled, const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame,
                    std::span<const Separable> rigid, const SeparationOptions& options, Weights& weights) {
  const std::vector<Influences> onProxy = gatherWeights(labelled.solid.proxy, weights);
  std::optional<Separator> made;
  const auto separator = [&]() -> Separator& {
    return made ? *made : made.emplace(labelled, skeleton, options, weights);
  };
  for (size_t index = 0; index < rigid.size(); ++index)
    separator().takeRigid(rigid[index], static_cast<int>(index));
  for (const Separable& limb : findLimbs(labelled, skeleton, bodyFrame, onProxy)) {
    const auto [mayBeFused, isStrained] = survey(labelled.solid, limb, onProxy);
    const bool seeksFaces =
        options.wasCut || (made && made->holdsProp(limb)) || (options.cutsLimbs && mayBeFused);
    if (seeksFaces || isStrained) separator().takeLimb(limb, seeksFaces);
  }
  return made ? std::move(*made).finish(weights) : Separation();
}

}  // namespace marrow
