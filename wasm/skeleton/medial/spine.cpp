#include "skeleton/medial/spine.h"

#include <algorithm>

#include "skeleton/medial/spacing.h"

namespace marrow {
namespace {

constexpr Stride kTailBone{0.7f, 0.065f};
constexpr Stride kBackBone{0.4f, 0.045f};
constexpr Stride kNeckBone{1, 0.06f};
constexpr Stride kSnoutBone{0.7f, 0.08f};
constexpr Stride kHeadBone{1.2f, 0.08f};
constexpr Stride kShortestTail{0.5f, 0.06f};
constexpr float kShortestNeck = 0.025f;  // of the body's size
constexpr float kShortestSnout = 0.2f;
constexpr float kMinNarrowing = 0.1f;  // that counts as a neck
constexpr float kHeadLift = 0.2f;      // from the neck towards the middle of the skull

// The arc with the highest score, in steps of one voxel.
template <class Score>
float bestArc(float from, float to, Score score) {
  float best = from;
  float most = score(from);
  for (int step = 1; from + static_cast<float>(step) <= to; ++step) {
    const float arc = from + static_cast<float>(step);
    if (const float value = score(arc); value > most) {
      best = arc;
      most = value;
    }
  }
  return best;
}

class SpineFitter {
 public:
  SpineFitter(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame)
      : solid_(solid), anatomy_(anatomy), bodyFrame_(bodyFrame), trunk_(anatomy.trunk) {}

  [[nodiscard]] Spine place() const {
    Spine spine;
    spine.hips = findHips();
    spine.crown = trunk_.end();
    const float tailBase = spine.hips - 0.7f * radius(spine.hips);
    if (tailBase > kShortestTail.length(solid_, radius(spine.hips)))
      spine.tail = chain(tailBase, 0, kTailBone);
    const float head = findHead(spine.hips);
    if (head - spine.hips < 0.04f * solid_.size) return spine;
    spine.head = head;
    shapeBack(spine, head);
    shapeHead(spine, head);
    return spine;
  }

 private:
  [[nodiscard]] float radius(float arc) const { return solid_.depthAt(trunk_.at(arc)); }

  [[nodiscard]] std::vector<float> chain(float from, float to, const Stride& stride) const {
    std::vector<float> arcs = spaceChain(solid_, trunk_.part(from, to), stride);
    for (float& arc : arcs) arc = from < to ? from + arc : from - arc;
    return arcs;
  }

  // The arcs of the hindmost and the foremost legs.
  [[nodiscard]] std::optional<std::pair<float, float>> legSpan() const {
    std::vector<float> arcs;
    for (size_t limb = 0; limb < anatomy_.limbs.size(); ++limb) {
      if (bodyFrame_.isLeg[limb]) arcs.push_back(attachment(anatomy_, anatomy_.limbs[limb]));
    }
    if (arcs.empty()) return std::nullopt;
    return std::pair(std::ranges::min(arcs), std::ranges::max(arcs));
  }

  // Without legs, the thick part nearest the middle.
  [[nodiscard]] float findHips() const {
    if (const auto legs = legSpan()) return legs->first;
    const float middle = 0.5f * trunk_.length();
    return bestArc(0, 0.65f * trunk_.length(),
                   [&](float arc) { return radius(arc) - 0.3f * std::abs(arc - middle); });
  }

  // The head lies beyond the legs and, on a level body, beyond any pair nearly as large as the largest.
  [[nodiscard]] float foremostLimbs(float hips) const {
    float foremost = legSpan().value_or(std::pair(hips, hips)).second;
    if (bodyFrame_.isUpright) return foremost;
    float largest = 0;
    for (const Limb& limb : anatomy_.limbs) largest = std::max(largest, limb.twin < 0 ? 0 : limb.volume);
    for (const Limb& limb : anatomy_.limbs) {
      if (limb.twin >= 0 && limb.volume > 0.4f * largest)
        foremost = std::max(foremost, attachment(anatomy_, limb));
    }
    return std::min(foremost, 0.85f * trunk_.length());
  }

  // Just past the neck's narrowest point, or, where nothing narrows, a head's length from the end.
  [[nodiscard]] float findHead(float hips) const {
    const float end = trunk_.length();
    const float from = std::max(foremostLimbs(hips), std::lerp(hips, end, 0.2f));
    const float window = 0.2f * solid_.size;
    const auto neckness = [&](float arc) {
      const float skull = meanRadius(solid_, trunk_.part(arc, std::min(end, arc + window))) / solid_.size;
      return narrowing(solid_, trunk_, arc, window) * std::min(1.0f, skull / 0.03f);
    };
    const float neck = bestArc(from, end, neckness);
    if (neckness(neck) > kMinNarrowing) {
      const float skull =
          bestArc(neck, std::min(end, neck + window), [&](float arc) { return radius(arc) - 0.1f * arc; });
      return std::lerp(neck, skull, kHeadLift);
    }
    const float headLength = kHeadBone.length(solid_, radius(std::max(from, end - 0.1f * solid_.size)));
    return std::max(end - headLength, std::lerp(from, end, 0.3f));
  }

  // Where the foremost sizeable pair of limbs behind the head joins.
  [[nodiscard]] std::optional<float> findShoulders(float hips, float head) const {
    std::optional<float> shoulders;
    for (const Limb& limb : anatomy_.limbs) {
      if (limb.twin < 0 || limb.carrier >= 0 || limb.curve.length() < 0.12f * solid_.size) continue;
      if (const float arc = attachment(anatomy_, limb);
          arc < head && arc > shoulders.value_or(hips + 0.05f * solid_.size))
        shoulders = arc;
    }
    return shoulders;
  }

  // Upright, the chest's bone ends at the shoulders. On all fours it starts there, and carries the forelegs.
  void shapeBack(Spine& spine, float head) const {
    const std::optional<float> shoulders = findShoulders(spine.hips, head);
    const float neckBase =
        shoulders ? *shoulders + (bodyFrame_.isUpright ? 0.3f : 0.7f) * radius(*shoulders) : head;
    const bool hasNeck = head - neckBase > kShortestNeck * solid_.size;
    if (hasNeck) spine.neck = chain(neckBase, head, kNeckBone);
    if (shoulders && !bodyFrame_.isUpright) {
      const float chest = std::max(*shoulders - 0.4f * radius(*shoulders), (spine.hips + *shoulders) / 2);
      spine.back = chain(spine.hips, chest, kBackBone);
      spine.back.push_back(chest);
    } else {
      spine.back = chain(spine.hips, hasNeck ? neckBase : head, kBackBone);
    }
    spine.back.erase(spine.back.begin());
  }

  // The head's bone runs through the middle of the skull, not out along a nose or a lock of hair.
  void shapeHead(Spine& spine, float head) const {
    const float end = trunk_.length();
    const float skull = bestArc(head, end, [&](float arc) { return radius(arc) - 0.05f * arc; });
    const float beyond = skull + 1.5f * radius(skull);
    if (end - beyond > kShortestSnout * solid_.size) {
      spine.snout = chain(std::max(beyond, head + 0.06f * solid_.size), end, kSnoutBone);
    } else if (bodyFrame_.isUpright && skull - head > 0.4f * radius(skull)) {
      spine.crown = solid_.exitPoint(trunk_.at(skull), trunk_.direction(head - radius(skull), skull));
    }
  }

  const Solid& solid_;
  const MedialBody& anatomy_;
  const BodyFrameGuess& bodyFrame_;
  const Curve& trunk_;
};

}  // namespace

Spine placeSpine(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame) {
  return SpineFitter(solid, anatomy, bodyFrame).place();
}

}  // namespace marrow
