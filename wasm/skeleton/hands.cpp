#include "skeleton/hands.h"

#include <algorithm>

namespace marrow {
namespace {

constexpr int kViews = 4;    // of each hand
constexpr int kJoints = 21;  // the wrist, then four for each finger
constexpr int kIndexKnuckle = 5;
constexpr int kMiddleKnuckle = 9;
constexpr int kMiddleTip = 12;
constexpr int kLittleKnuckle = 17;
constexpr float kMinChanceOfFive = 0.12f;
constexpr float kSharedDigit = 0.17f;  // half the share of a gap between even fingers
constexpr float kTwoDigits = 0.55f;    // the middle gap's share, where it alone parts two digits
constexpr float kPalmTrust = 0.4f;     // how far the body network's palm settles which side the thumb is on

using Hand = std::array<Landmark, kJoints>;

// Out of the palm. `sign` is 1 on the left and -1 on the right.
Vec3 palmOf(const Hand& hand, float sign) {
  const Vec3 thumbward = hand[kIndexKnuckle].position - hand[kLittleKnuckle].position;
  return sign * (hand[kMiddleKnuckle].position - hand[0].position).cross(thumbward).normalized();
}

// Views may disagree on the thumb's side, and their mean would be meaningless, so only those that agree with
// the best are averaged.
Hand reconcile(const std::vector<Hand>& views, const Vec3& expectedPalm, float sign) {
  const Vec3 palm =
      palmOf(std::ranges::min(views, {},
                              [&](const Hand& hand) {
                                float uncertainty = 0;
                                for (const Landmark& joint : hand) uncertainty += joint.uncertainty;
                                return uncertainty * (1 - kPalmTrust * palmOf(hand, sign).dot(expectedPalm));
                              }),
             sign);
  Hand mean;
  float allies = 0;
  for (const Hand& hand : views) {
    if (palmOf(hand, sign).dot(palm) < 0) continue;
    ++allies;
    for (int joint = 0; joint < kJoints; ++joint) {
      mean[joint].position += (hand[joint].position - mean[joint].position) / allies;
      mean[joint].uncertainty += (hand[joint].uncertainty - mean[joint].uncertainty) / allies;
    }
  }
  const Vec3 facing = palmOf(mean, sign);
  for (Landmark& joint : mean) joint.facing = facing;
  return mean;
}

// The gaps between the four fingers, as shares of their sum. Chains that share a digit lie on one another.
Eigen::Array3f fingerGaps(const Hand& hand) {
  Eigen::Array3f gaps = Eigen::Array3f::Constant(1e-6f);
  for (int gap = 0; gap < 3; ++gap) {
    for (int joint = kIndexKnuckle + 4 * gap + 1; joint < kIndexKnuckle + 4 * gap + 4; ++joint)
      gaps[gap] += (hand[joint].position - hand[joint + 4].position).norm();
  }
  return gaps / gaps.sum();
}

using DigitChances = Eigen::Array<float, 6, 1>;

struct HandEstimate {
  Hand hand;
  DigitChances digits = DigitChances::Zero();
};

// A tiny change in the line samples other points, and backends differ in their last digits, so it is rounded.
Segment rounded(const Segment& line) {
  return {(4 * line.from).array().round() / 4, (4 * line.to).array().round() / 4};
}

Task<std::array<HandEstimate, 2>> look(const Solid& solid, const LabelField& labels, const Landmarks& body,
                                       const std::array<Segment, 2>& lines, Inference& inference) {
  const std::array<Cloud, 2> clouds{sampleHand(solid, rounded(lines[0])),
                                    sampleHand(solid, rounded(lines[1]))};
  std::vector<CloudView> views;
  for (const Cloud& cloud : clouds) {
    for (const Vec3& signs : {Vec3(1, 1, 1), Vec3(-1, 1, 1), Vec3(1, 1, -1), Vec3(-1, 1, -1)})
      views.push_back(
          {&cloud, {cloud.frame.origin, cloud.frame.axes * signs.asDiagonal(), cloud.frame.unit}});
  }
  Tensors inputs = describeClouds(views, kHandPatches);
  // Each patch's chance of being that hand's arm, and of being a prop.
  Tensor& told = inputs["labels"] = {{2 * kViews, kHandPatches, 2}, {}};
  for (int side = 0; side < 2; ++side) {
    std::vector<float> rows;
    for (const Patch& patch : clouds[side].patches) {
      const LabelChances chances = labels.at(patch.points[0], patch.normals[0]);
      rows.insert(rows.end(), {chances[indexOf(SurfaceLabel::kLeftArm) + side], chances.tail<2>().sum()});
    }
    for (int view = 0; view < kViews; ++view) told.values.insert(told.values.end(), rows.begin(), rows.end());
  }
  const Tensors outputs = co_await inference.run("hand", std::move(inputs));

  std::array<HandEstimate, 2> estimates;
  for (int side = 0; side < 2; ++side) {
    std::vector<Hand> hands;
    for (int view = side * kViews; view < (side + 1) * kViews; ++view) {
      Hand& hand = hands.emplace_back();
      for (int joint = 0; joint < kJoints; ++joint) {
        hand[joint].position = views[view].frame.leave(vectorAt(outputs.at("joints"), view, joint));
        hand[joint].uncertainty = views[view].frame.unit * valueAt(outputs.at("uncertainties"), view, joint);
      }
      for (int count = 0; count <= 5; ++count)
        estimates[side].digits[count] += valueAt(outputs.at("digits"), view, count) / kViews;
    }
    estimates[side].hand = reconcile(hands, body[sides()[side] + "Hand"].facing, side == 0 ? 1 : -1);
  }
  co_return estimates;
}

// Hands are nearly always alike, so one that is clenched or hidden gains from the other.
int countDigits(const std::array<HandEstimate, 2>& hands) {
  const DigitChances chances = (hands[0].digits + hands[1].digits) / 2;
  int digits = 5;
  if (chances[5] < kMinChanceOfFive) chances.maxCoeff(&digits);
  const Eigen::Array3f gaps = (fingerGaps(hands[0].hand) + fingerGaps(hands[1].hand)) / 2;
  if (gaps[1] > kTwoDigits) return std::min(digits, 3);
  return gaps[1] < kSharedDigit ? std::min(digits, 4) : digits;
}

}  // namespace

Task<int> findFingers(const Solid& solid, const LabelField& labels, Landmarks& landmarks,
                      Inference& inference) {
  std::array<Segment, 2> lines;
  for (int side = 0; side < 2; ++side)
    lines[side] = {landmarks[sides()[side] + "Hand"].position,
                   landmarks[sides()[side] + "HandMiddle4"].position};
  const std::array<HandEstimate, 2> first = co_await look(solid, labels, landmarks, lines, inference);
  for (int side = 0; side < 2; ++side) {
    const Hand& hand = first[side].hand;
    lines[side] = {blend(landmarks[sides()[side] + "Hand"], hand[0]).position, hand[kMiddleTip].position};
  }
  const std::array<HandEstimate, 2> second = co_await look(solid, labels, landmarks, lines, inference);

  const int digits = countDigits(second);
  for (int side = 0; side < 2; ++side) {
    const int wrist = findStandardBone(sides()[side] + "Hand");
    const Landmark coarse = landmarks.bones[wrist];
    const Hand& hand = second[side].hand;
    std::ranges::copy(hand, landmarks.bones.begin() + wrist);
    landmarks.bones[wrist] = blend(coarse, hand[0]);
    landmarks.bones[wrist].facing = digits > 0 ? hand[0].facing : coarse.facing;
  }
  co_return digits;
}

std::vector<int> mergeFingers(Landmarks& landmarks, const std::string& side, int digits) {
  // For each count: the chain that the thumb, index, middle, ring and little finger each join, or -1.
  static constexpr std::array<std::array<int, 5>, 6> kHeirs{{{-1, -1, -1, -1, -1},
                                                             {-1, 1, 1, 1, 1},
                                                             {0, 1, 1, 1, 1},
                                                             {0, 1, 1, 2, 2},
                                                             {0, 1, 2, 2, 3},
                                                             {0, 1, 2, 3, 4}}};
  const std::array<int, 5>& jointMap = kHeirs.at(digits);
  const int first = findStandardBone(side + "HandThumb1");
  const std::vector<Landmark> before = landmarks.bones;
  std::vector<int> spare;
  for (int chain = 0; chain < 5; ++chain) {
    const auto merged = static_cast<float>(std::ranges::count(jointMap, chain));
    for (int joint = 0; joint < 4; ++joint) {
      const int bone = first + 4 * chain + joint;
      if (merged == 0) {
        spare.push_back(bone);
        continue;
      }
      landmarks.bones[bone].position.setZero();
      for (int finger = 0; finger < 5; ++finger) {
        if (jointMap[finger] == chain)
          landmarks.bones[bone].position += before[first + 4 * finger + joint].position / merged;
      }
    }
  }
  return spare;
}

}  // namespace marrow
