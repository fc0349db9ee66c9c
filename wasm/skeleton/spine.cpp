#include "skeleton/spine.h"

#include <algorithm>

#include "skeleton/spacing.h"

namespace marrow {
namespace {

constexpr float kTailBase = 0.7f;
constexpr float kTailLeast = 0.06f;
constexpr float kTailGirth = 0.7f;
constexpr float kTailShare = 0.065f;
constexpr float kNeckBase = 0.3f;
constexpr float kNeckLeast = 0.025f;
constexpr float kBackGirth = 0.4f;
constexpr float kBackShare = 0.045f;
constexpr float kNeckness = 0.1f;
constexpr float kHeadLift = 0.2f;
constexpr float kHeadGirth = 1.2f;
constexpr float kHeadShare = 0.08f;
constexpr float kSnout = 0.2f;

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

class Placer {
 public:
  Placer(const Solid& solid, const Anatomy& anatomy, const Stance& stance)
      : solid_(solid), anatomy_(anatomy), stance_(stance), trunk_(anatomy.trunk) {}

  [[nodiscard]] Spine place() const {
    Spine spine;
    spine.hips = findHips();
    spine.crown = trunk_.end();
    if (const float base = spine.hips - kTailBase * radius(spine.hips);
        base > kTailLeast * solid_.size + 0.5f * radius(spine.hips)) {
      spine.tail = chain(base, 0, kTailGirth, kTailShare);
    }
    const float head = findHead(spine.hips);
    if (head - spine.hips < 0.04f * solid_.size) return spine;
    spine.head = head;

    float backEnd = head;
    if (const std::optional<float> shoulders = findShoulders(spine.hips, head)) {
      const float base = *shoulders + kNeckBase * radius(*shoulders);
      if (head - base > kNeckLeast * solid_.size) spine.neck = chain(backEnd = base, head, 1.0f, 0.06f);
    }
    spine.back = chain(spine.hips, backEnd, kBackGirth, kBackShare);
    spine.back.erase(spine.back.begin());
    shapeHead(spine, head);
    return spine;
  }

 private:
  [[nodiscard]] float radius(float arc) const { return solid_.depthAt(trunk_.at(arc)); }

  [[nodiscard]] std::vector<float> chain(float from, float to, float girths, float share) const {
    std::vector<float> arcs = spaceChain(solid_, trunk_.part(from, to), girths, share);
    for (float& arc : arcs) arc = from < to ? from + arc : from - arc;
    return arcs;
  }

  // The arcs of the hindmost and the foremost legs.
  [[nodiscard]] std::optional<std::pair<float, float>> legSpan() const {
    std::vector<float> arcs;
    for (size_t limb = 0; limb < anatomy_.limbs.size(); ++limb) {
      if (stance_.isLeg[limb]) arcs.push_back(attachment(anatomy_, anatomy_.limbs[limb]));
    }
    if (arcs.empty()) return std::nullopt;
    return std::pair(std::ranges::min(arcs), std::ranges::max(arcs));
  }

  // Without legs, the thick part nearest the middle.
  [[nodiscard]] float findHips() const {
    if (const auto legs = legSpan()) return legs->first;
    const float middle = (stance_.isUpright ? 0.3f : 0.55f) * trunk_.length();
    return bestArc(0, 0.65f * trunk_.length(),
                   [&](float arc) { return radius(arc) - 0.3f * std::abs(arc - middle); });
  }

  // The head lies beyond the legs and, on a level body, beyond any pair nearly as large as the largest.
  [[nodiscard]] float foremostLimbs(float hips) const {
    float foremost = legSpan().value_or(std::pair(hips, hips)).second;
    if (stance_.isUpright) return foremost;
    float largest = 0;
    for (const Limb& limb : anatomy_.limbs) largest = std::max(largest, limb.twin < 0 ? 0 : limb.volume);
    for (const Limb& limb : anatomy_.limbs) {
      if (limb.twin >= 0 && limb.volume > 0.4f * largest) foremost = std::max(foremost, attachment(anatomy_, limb));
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
    if (neckness(neck) > kNeckness) {
      const float skull =
          bestArc(neck, std::min(end, neck + window), [&](float arc) { return radius(arc) - 0.1f * arc; });
      return std::lerp(neck, skull, kHeadLift);
    }
    const float headLength =
        kHeadGirth * radius(std::max(from, end - 0.1f * solid_.size)) + kHeadShare * solid_.size;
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

  // The head's bone runs through the middle of the skull, not out along a nose or a lock of hair.
  void shapeHead(Spine& spine, float head) const {
    const float end = trunk_.length();
    const float skull = bestArc(head, end, [&](float arc) { return radius(arc) - 0.05f * arc; });
    const float beyond = skull + 1.5f * radius(skull);
    if (end - beyond > kSnout * solid_.size) {
      spine.snout = chain(std::max(beyond, head + 0.06f * solid_.size), end, 0.7f, 0.08f);
    } else if (stance_.isUpright && skull - head > 0.4f * radius(skull)) {
      spine.crown = solid_.exitPoint(trunk_.at(skull), trunk_.direction(head - radius(skull), skull));
    }
  }

  const Solid& solid_;
  const Anatomy& anatomy_;
  const Stance& stance_;
  const Curve& trunk_;
};

}  // namespace

Spine placeSpine(const Solid& solid, const Anatomy& anatomy, const Stance& stance) {
  return Placer(solid, anatomy, stance).place();
}

}  // namespace marrow
