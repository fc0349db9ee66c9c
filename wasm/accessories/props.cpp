#include "accessories/props.h"

#include <Eigen/Eigenvalues>
#include <map>
#include <numeric>

#include "accessories/pieces.h"
#include "anatomy/accessory_names.h"
#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"
#include "anatomy/subskeleton.h"
#include "geometry/measures.h"
#include "geometry/segment.h"
#include "geometry/shells.h"
#include "skeleton/bone_axes.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kMaxGap = 0.1f;       // from the middle of a hand to what it holds
constexpr float kSecondGap = 0.035f;  // and for a second hand
constexpr float kMinReach = 0.11f;    // to its farthest point: a shorter piece may be a finger or a claw
constexpr float kPieceGap = 0.05f;    // between the pieces of one prop
constexpr float kClear = 0.035f;      // of the flesh round every bone
constexpr float kThickestFlesh = 0.2f;
constexpr float kMinClear = 0.15f;    // of a piece's area, like the next
constexpr float kMinSeed = 0.2f;      // that the labels call a prop
constexpr float kSurelyLoose = 0.6f;  // likewise, of a whole shell
constexpr float kHangs = 0.4f;        // a chance, like the next
constexpr float kGrown = 0.9f;
constexpr float kMinArea = 0.004f;     // of the surface
constexpr float kHandLength = 0.45f;   // of the forearm
constexpr float kUnclaimed = 0.15f;    // the chance left to a piece that no hand holds
constexpr float kSewnClaim = 0.25f;    // a sewn piece's area counts for this much
constexpr float kLabelledHand = 0.6f;  // a gap counts for this much on the side that the labels name

std::array<int, 2> handsOf(const Skeleton& skeleton) {
  const std::optional<Roles> roles = findRoles(skeleton);
  if (!roles) return {-1, -1};
  return {(*roles)[findStandardBone("LeftHand")], (*roles)[findStandardBone("RightHand")]};
}

class PropFinder {
  using enum SurfaceLabel;

 public:
  PropFinder(const LabelledMesh& labelled, const Skeleton& skeleton, const std::array<int, 2>& hands)
      : labelled_(labelled),
        skeleton_(skeleton),
        hands_(hands),
        frame_(labelled.solid.proxy.frame),
        positions_(labelled.solid.proxy.mesh.positions),
        size_(labelled.solid.size),
        chances_(labelled.chancesOf({SurfaceLabel::kLeftProp, SurfaceLabel::kRightProp})),
        hangs_(labelled.chancesOf({kCloth, kHair, kHead, kTail, kLeftWing, kRightWing, kLoad})),
        areas_(vertexAreas(labelled.solid.proxy.mesh)),
        shells_(findShells(labelled.solid.proxy.mesh)) {}

  std::vector<Prop> run(std::span<const PropVote> votes) && {
    if (std::ranges::max(chances_) <= 0.5f && std::ranges::max(votes) <= PropVote::Body) return {};
    grow();
    dropHems();
    std::vector<std::vector<uint32_t>> pieces = findPieces(labelled_.solid.proxy.mesh, chances_);
    std::erase_if(pieces, [&](const auto& piece) { return claimByHand(piece); });
    // A prop may be modelled in parts, or the labels may miss a stretch of it.
    while (std::erase_if(pieces, [&](const auto& piece) { return claimByNearness(piece); }) > 0) continue;
    for (std::vector<uint32_t>& held : held_) completeShells(held);
    obey(votes);
    std::vector<Prop> props;
    const float total = std::accumulate(areas_.begin(), areas_.end(), 0.0f);
    for (size_t side = 0; side < 2; ++side) {
      float reach = 0;
      for (const uint32_t vertex : held_.at(side))
        reach = std::max(reach, (positions_[vertex] - palm(side)).norm());
      const bool isDeclared = std::ranges::any_of(
          held_.at(side), [&](uint32_t vertex) { return votes[vertex] > PropVote::Body; });
      if (isDeclared || (areaOf(areas_, held_.at(side)) > kMinArea * total && reach > kMinReach * size_))
        props.push_back(describe(side));
    }
    for (Prop& prop : props) prop.otherHand = props.size() == 1 ? prop.otherHand : -1;
    return props;
  }

 private:
  // A declared piece goes to the hand that is named, or else to the nearer, however far that is.
  void obey(std::span<const PropVote> votes) {
    for (std::vector<uint32_t>& held : held_)
      std::erase_if(held, [&](uint32_t vertex) { return votes[vertex] != PropVote::None; });
    for (const PropVote vote :
         {PropVote::Body, PropVote::LeftHand, PropVote::RightHand, PropVote::EitherHand}) {
      std::vector<float> declared(votes.size());
      for (size_t vertex = 0; vertex < votes.size(); ++vertex) {
        if (votes[vertex] == vote) chances_[vertex] = declared[vertex] = vote == PropVote::Body ? 0 : 1;
      }
      for (const std::vector<uint32_t>& piece : findPieces(labelled_.solid.proxy.mesh, declared)) {
        // Of two hands that touch it, the empty one holds it.
        const auto gapOf = [&](size_t side) {
          return gapTo(piece, palm(side)) + (held_.at(side).empty() ? 0 : kSecondGap * size_);
        };
        const bool isLeft = vote == PropVote::EitherHand ? gapOf(0) < gapOf(1) : vote == PropVote::LeftHand;
        claim(isLeft ? 0 : 1, piece);
      }
    }
  }

  // What is sewn to the body along its length is the hem of a cape or a sleeve, unless it is by far the most
  // that a hand holds.
  void dropHems() {
    const std::vector<std::vector<uint32_t>> pieces = findPieces(labelled_.solid.proxy.mesh, chances_);
    const std::vector<bool> isSewn = flagSewn(labelled_.solid.proxy.mesh, areas_, pieces);
    std::vector<std::pair<int, float>> claims;  // each piece's side and weight
    std::map<int, float> strongest;
    for (size_t index = 0; index < pieces.size(); ++index) {
      const auto [side, weight] = claims.emplace_back(
          handFor(pieces[index]), (isSewn[index] ? kSewnClaim : 1) * areaOf(areas_, pieces[index]));
      strongest[side] = std::max(strongest[side], weight);
    }
    for (size_t index = 0; index < pieces.size(); ++index) {
      const auto [side, weight] = claims[index];
      if (!isSewn[index] || (side >= 0 && weight == strongest[side])) continue;
      for (const uint32_t vertex : pieces[index]) chances_[vertex] = kUnclaimed;
    }
  }

  // How far a vertex lies beyond the flesh round the nearest bone.
  [[nodiscard]] std::vector<float> findClearances() const {
    std::vector<Segment> bones;
    for (const Joint& joint : skeleton_) {
      if (joint.parent >= 0)
        bones.push_back({frame_.enter(skeleton_[joint.parent].position), frame_.enter(joint.position)});
    }
    std::vector<float> clearances;
    for (const Vec3& point : positions_) {
      float least = labelled_.solid.size;
      for (const Segment& bone : bones) {
        const Vec3 foot = bone.nearest(point);
        if (const float gap = (point - foot).norm(); gap < least + kThickestFlesh * size_)
          least = std::min(least, gap - labelled_.solid.depthAt(foot));
      }
      clearances.push_back(least);
    }
    return clearances;
  }

  // The labels often take a haft for the arm that holds it, or a shoe for the foot of a staff. So a prop goes
  // on over whatever stands clear of the bones and does not hang, and is no prop where none of it stands
  // clear.
  void grow() {
    const std::vector<float> clearances = findClearances();
    std::vector<float> grown = chances_;
    for (size_t vertex = 0; vertex < grown.size(); ++vertex) {
      if (clearances[vertex] > kClear * size_ && hangs_[vertex] < kHangs)
        grown[vertex] = std::max(grown[vertex], kGrown);
    }
    std::vector<int> shellSizes(shells_.count);
    for (const auto shell : shells_.of) ++shellSizes[shell];
    const std::vector<std::vector<uint32_t>> pieces = findPieces(labelled_.solid.proxy.mesh, grown);
    const std::vector<bool> isSewn = flagSewn(labelled_.solid.proxy.mesh, areas_, pieces);
    for (size_t index = 0; index < pieces.size(); ++index) {
      const std::vector<uint32_t>& piece = pieces[index];
      float area = 0;
      float seed = 0;
      float clear = 0;
      for (const uint32_t vertex : piece) {
        area += areas_[vertex];
        seed += areas_[vertex] * chances_[vertex];
        clear += clearances[vertex] > kClear * size_ ? areas_[vertex] : 0;
      }
      // Such as the head of a staff, beside the head of its owner.
      const bool isLoose =
          seed > kSurelyLoose * area && std::cmp_equal(piece.size(), shellSizes[shells_.of[piece[0]]]);
      for (const uint32_t vertex : piece) {
        if (clear < kMinClear * area && !isLoose) {
          chances_[vertex] = std::min(chances_[vertex], kUnclaimed);
        } else if (seed > kMinSeed * area && !isSewn[index]) {
          chances_[vertex] = grown[vertex];
        }
      }
    }
  }

  // A loose shell that is mostly held is wholly so, though its haft lies along the arm.
  void completeShells(std::vector<uint32_t>& held) {
    std::vector<float> surplus(shells_.count);
    for (size_t vertex = 0; vertex < areas_.size(); ++vertex)
      surplus[shells_.of[vertex]] -= kSurelyLoose * areas_[vertex];
    for (const uint32_t vertex : held) surplus[shells_.of[vertex]] += areas_[vertex];
    for (uint32_t vertex = 0; vertex < areas_.size(); ++vertex) {
      if (surplus[shells_.of[vertex]] <= 0) continue;
      if (chances_[vertex] <= 0.5f) held.push_back(vertex);
      chances_[vertex] = std::max(chances_[vertex], kGrown);
    }
  }

  [[nodiscard]] float handLength(size_t side) const {
    const Joint& hand = skeleton_[hands_.at(side)];
    return kHandLength * (hand.position - skeleton_[hand.parent].position).norm() / frame_.unit;
  }

  [[nodiscard]] Vec3 palm(size_t side) const {
    const Joint& hand = skeleton_[hands_.at(side)];
    return frame_.enter(hand.position) +
           frame_.axes.transpose() * (hand.rotation * Vec3::UnitY()) * handLength(side);
  }

  [[nodiscard]] uint32_t nearestOf(std::span<const uint32_t> piece, const Vec3& point) const {
    return std::ranges::min(piece, {},
                            [&](uint32_t vertex) { return (positions_[vertex] - point).squaredNorm(); });
  }

  [[nodiscard]] float gapTo(std::span<const uint32_t> piece, const Vec3& point) const {
    return (positions_[nearestOf(piece, point)] - point).norm();
  }

  bool claim(size_t side, std::span<const uint32_t> piece) {
    held_.at(side).insert(held_.at(side).end(), piece.begin(), piece.end());
    return true;
  }

  bool claimByHand(std::span<const uint32_t> piece) {
    const int side = handFor(piece);
    return side >= 0 && claim(side, piece);
  }

  // The side that could hold a piece, or -1.
  [[nodiscard]] int handFor(std::span<const uint32_t> piece) const {
    float leftward = 0;
    for (const uint32_t vertex : piece)
      leftward += labelled_.chances(indexOf(SurfaceLabel::kLeftProp), vertex) -
                  labelled_.chances(indexOf(SurfaceLabel::kRightProp), vertex);
    std::array gaps{gapTo(piece, palm(0)), gapTo(piece, palm(1))};
    gaps.at(leftward > 0 ? 0 : 1) *= kLabelledHand;
    if (std::ranges::min(gaps) > kMaxGap * size_) return -1;
    return gaps[0] < gaps[1] ? 0 : 1;
  }

  bool claimByNearness(std::span<const uint32_t> piece) {
    Box bounds;  // A staff may end deep within its head.
    for (const uint32_t vertex : piece) bounds.extend(positions_[vertex]);
    for (size_t side = 0; side < 2; ++side) {
      if (held_.at(side).empty()) continue;
      // Each in turn comes nearer to the other.
      const Vec3& ours = positions_[nearestOf(held_.at(side), bounds.center())];
      if (bounds.contains(ours) ||
          gapTo(held_.at(side), positions_[nearestOf(piece, ours)]) < kPieceGap * size_)
        return claim(side, piece);
    }
    return false;
  }

  [[nodiscard]] Prop describe(size_t side) const {
    const std::vector<uint32_t>& held = held_.at(side);
    Prop prop;
    Separable& part = prop.part;
    part.kind = Separable::Kind::Prop;
    part.joint = hands_.at(side);
    part.isBelow = flagBelow(skeleton_, part.joint);
    part.axis = {palm(side)};
    part.stop = 1.5f * handLength(side);
    for (const float chance : chances_) part.chances.push_back(chance > 0.5f ? kUnclaimed : chance);
    for (const uint32_t vertex : held_.at(1 - side)) {
      if (chances_[vertex] == 1) part.chances[vertex] = 0;
    }
    Eigen::Matrix3f spread = Eigen::Matrix3f::Zero();
    Vec3 lean = Vec3::Zero();
    const Vec3& grip = positions_[nearestOf(held, palm(side))];
    for (const uint32_t vertex : held) {
      part.chances[vertex] = chances_[vertex];
      const Vec3 offset = positions_[vertex] - grip;
      spread += areas_[vertex] * offset * offset.transpose();
      lean += areas_[vertex] * offset;
    }
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver;
    const Vec3 longest = solver.computeDirect(spread).eigenvectors().col(2);
    prop.grip = frame_.leave(palm(side));
    prop.along = frame_.axes * (longest.dot(lean) < 0 ? -longest : longest);
    if (gapTo(held, palm(1 - side)) < kSecondGap * size_) prop.otherHand = hands_.at(1 - side);
    return prop;
  }

  const LabelledMesh& labelled_;
  const Skeleton& skeleton_;
  std::array<int, 2> hands_;
  const Frame& frame_;
  const std::vector<Vec3>& positions_;
  float size_;
  std::vector<float> chances_;
  std::vector<float> hangs_;  // likewise by proxy vertex
  std::vector<float> areas_;
  Groups shells_;
  std::array<std::vector<uint32_t>, 2> held_;  // proxy vertices
};

std::string suffixOf(const Joint& hand) {
  return sideInName(hand.name) == Side::Left ? "L" : "R";
}

}  // namespace

std::vector<Prop> findProps(const LabelledMesh& labelled, const Skeleton& skeleton,
                            std::span<const PropVote> votes) {
  const std::array<int, 2> hands = handsOf(skeleton);
  if (std::ranges::any_of(hands, [&](int hand) { return hand < 0 || !skeleton[hand].deforms; })) return {};
  return PropFinder(labelled, skeleton, hands).run(votes);
}

void closeHand(const Skeleton& skeleton, int hand, Weights& weights) {
  std::vector<bool> isFinger = flagBelow(skeleton, hand);
  if (const int prop = findChild(skeleton, hand, kPropStem); prop >= 0) isFinger[prop] = false;
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < vertexCount(weights); ++vertex) {
    const Influences old = influencesOf(weights, vertex);
    if (shareOf(old, isFinger) == 0) continue;
    for (const auto& [joint, amount] : old.all()) mean.add(isFinger[joint] ? hand : joint, amount);
    setInfluences(weights, vertex, mean.take());
  }
}

int addPropJoint(const Prop& prop, const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton) {
  const auto joint = static_cast<int>(skeleton.size());
  skeleton.push_back({std::string(kPropStem) + suffixOf(skeleton[prop.part.joint]), prop.part.joint,
                      prop.grip, forwardRotation(prop.along, bodyFrame.col(1), bodyFrame.col(2))});
  if (prop.otherHand < 0) return joint;
  const Joint other = skeleton[prop.otherHand];
  skeleton.push_back(
      {std::string(kGripStem) + suffixOf(other), joint, other.position, other.rotation, false});
  return joint;
}

std::vector<int> findHoldingHands(const Skeleton& skeleton) {
  const std::array<int, 2> hands = handsOf(skeleton);
  std::vector<int> holding;
  for (size_t side = 0; side < 2; ++side) {
    const int othersProp = findChild(skeleton, hands.at(1 - side), kPropStem);
    if (hands.at(side) >= 0 && std::max(findChild(skeleton, hands.at(side), kPropStem),
                                        findChild(skeleton, othersProp, kGripStem)) >= 0)
      holding.push_back(hands.at(side));
  }
  return holding;
}

}  // namespace marrow
