#include "video/flow.h"

#include <Eigen/LU>
#include <random>

namespace marrow {
namespace {

using Eigen::Vector2i;
using Shifts = Image<Vector2i>;

constexpr int kPatch = 2;      // pixels each way, at a coarse level
constexpr int kWindow = 3;     // the same at the finest
constexpr int kFarthest = 14;  // that a search reaches, at the coarsest level
constexpr float kMinAlpha = 0.2f;
constexpr float kPlainness = 1e-4f;   // the squared slope of colour at which a patch is half certain
constexpr float kTravelCost = 0.03f;  // a pixel, beside the sum of the differences

// PatchMatch (Barnes et al. 2009), which follows a thin, fast limb where a pyramid of gradients would not.
class PatchMatcher {
 public:
  PatchMatcher(const Image<Colour>& from, const Image<Colour>& to, const Shifts& coarser)
      : from_(from),
        to_(to),
        shifts_(from.width, from.height, Vector2i::Zero()),
        costs_(from.width, from.height, 1e9f) {
    for (int y = kPatch; y < from.height - kPatch; ++y) {
      for (int x = kPatch; x < from.width - kPatch; ++x) {
        if (from.at(x, y).w() > kMinAlpha) positions_.emplace_back(x, y);
      }
    }
    for (const Vector2i& position : positions_) {
      offer(position, Vector2i::Zero());
      if (!coarser.pixels.empty()) offer(position, 2 * coarser.near(position.x() / 2, position.y() / 2));
    }
  }

  Shifts search(int sweeps, int reach) && {
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      const int behind = sweep % 2 == 0 ? -1 : 1;
      for (const Vector2i& position : positions_) {
        offer(position, shifts_.at(position.x() + behind, position.y()));
        offer(position, shifts_.at(position.x(), position.y() + behind));
        for (int radius = reach; radius > 0; radius /= 2) {
          const int right = draw(radius);
          offer(position, shifts_.at(position.x(), position.y()) + Vector2i(right, draw(radius)));
        }
      }
      std::ranges::reverse(positions_);
    }
    return std::move(shifts_);
  }

 private:
  int draw(int radius) { return static_cast<int>(random_() % (2 * radius + 1)) - radius; }

  // Pixels count by the foreground's share, and a longer shift must match a little better.
  void offer(const Vector2i& position, const Vector2i& shift) {
    const Vector2i there = position + shift;
    float& best = costs_.at(position.x(), position.y());
    Vector2i& chosen = shifts_.at(position.x(), position.y());
    if (!to_.holds(centreOf(there.x(), there.y()), kPatch) || (shift == chosen && best < 1e9f)) return;
    float cost = kTravelCost * shift.cast<float>().norm();
    for (int y = -kPatch; y <= kPatch && cost < best; ++y) {
      Colour row = Colour::Zero();
      for (int x = -kPatch; x <= kPatch; ++x) {
        const Colour& own = from_.at(position.x() + x, position.y() + y);
        row += (own.w() + 0.15f) * (own - to_.at(there.x() + x, there.y() + y)).cwiseAbs().cwiseMin(0.25f);
      }
      cost += row.sum();
    }
    if (cost < best) std::tie(best, chosen) = std::pair(cost, shift);
  }

  const Image<Colour>& from_;
  const Image<Colour>& to_;
  Shifts shifts_;
  Image<float> costs_;
  std::vector<Vector2i> positions_;
  std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): a video always gives the same clip.
};

// At half size.
Shifts matchPatches(const VideoFrame& from, const VideoFrame& to) {
  const Shifts coarse = PatchMatcher(from.levels[2], to.levels[2], {}).search(6, kFarthest);
  return PatchMatcher(from.levels[1], to.levels[1], coarse).search(4, 8);
}

}  // namespace

Match refineMatch(const VideoFrame& from, const Vec2& position, const VideoFrame& to, const Vec2& guess) {
  constexpr int side = 2 * kWindow + 1;
  constexpr float count = side * side;
  const Vec2 middle = position.array().floor() + 0.5f;
  const auto x = static_cast<int>(middle.x());
  const auto y = static_cast<int>(middle.y());
  const Image<Colour>& patch = from.levels[0];
  Match match{guess + middle - position, {}};
  for (int round = 0; round < 3; ++round) {
    Eigen::Matrix2f slopes = Eigen::Matrix2f::Zero();
    Vec2 force = Vec2::Zero();
    float squares = 0;
    for (int down = -kWindow; down <= kWindow; ++down) {
      for (int right = -kWindow; right <= kWindow; ++right) {
        const auto [value, alongX, alongY] = blendAt(to.levels[0], match.position + Vec2(right, down));
        const Colour miss = patch.near(x + right, y + down) - value;
        force += Vec2(alongX.dot(miss), alongY.dot(miss));
        slopes.col(0) += Vec2(alongX.squaredNorm(), alongX.dot(alongY));
        slopes(1, 1) += alongY.squaredNorm();
        squares += miss.squaredNorm();
      }
    }
    slopes(0, 1) = slopes(1, 0);
    const Eigen::Matrix2f inverse = (slopes + count * kPlainness * Eigen::Matrix2f::Identity()).inverse();
    const Vec2 step = (inverse * force).cwiseMax(-1).cwiseMin(1);
    match = {match.position + step, slopes * inverse, std::sqrt(squares / count)};
    if (step.norm() < 0.15f) break;
  }
  match.position += position - middle;
  return match;
}

Flow::Flow(const VideoFrame& from, const VideoFrame& to)
    : from_(from), to_(to), forward_(matchPatches(from, to)), backward_(matchPatches(to, from)) {}

std::optional<Match> Flow::follow(const Vec2& position) const {
  if (!from_.mask.holds(position, 2 * kPatch) || from_.mask.near(position) == 0) return std::nullopt;
  const Vector2i shift = forward_.near(position / 2);
  const Vec2 guess = position + 2 * shift.cast<float>();
  if ((shift + backward_.near(guess / 2)).squaredNorm() > 2 || to_.outside.near(guess) > 2)
    return std::nullopt;
  return refineMatch(from_, position, to_, guess);
}

float Flow::speed() const {
  std::vector<float> lengths{0};
  for (int y = 0; y < from_.mask.height; y += 6) {
    for (int x = 0; x < from_.mask.width; x += 6) {
      if (const auto match = follow(centreOf(x, y)))
        lengths.push_back((match->position - centreOf(x, y)).norm());
    }
  }
  const auto fast = lengths.begin() + std::ssize(lengths) * 49 / 50;
  std::ranges::nth_element(lengths, fast);
  return *fast;
}

}  // namespace marrow
