#include "skin/paint/touches.h"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "skin/influences.h"

namespace marrow {
namespace {

using Covers = std::vector<PaintSurface::Cover>;

constexpr float kMinWeight = 1e-4f;
constexpr float kBlurRadii = 0.5f;   // how far one smoothing stroke spreads a weight
constexpr float kSelectionBlur = 2;  // edges
constexpr float kMaxPasses = 100;

// A smooth falloff from the centre to the radius.
float pressureOf(const Touch& touch, const PaintSurface::Cover& cover) {
  return std::abs(touch.strength) * cover.nearness * cover.nearness * (3 - 2 * cover.nearness);
}

// With every vertex at the same place, or the surface would crack.
Covers coversOf(const PaintSurface& paintSurface, std::span<const uint32_t> vertices) {
  const std::unordered_set<uint32_t> selected(vertices.begin(), vertices.end());
  Covers covers;
  for (uint32_t spot = 0; spot < paintSurface.spotCount(); ++spot) {
    if (std::ranges::any_of(paintSurface.verticesAt(spot),
                            [&](uint32_t vertex) { return selected.contains(vertex); }))
      covers.push_back({spot, 1});
  }
  return covers;
}

class Painter {
 public:
  Painter(const PaintSurface& paintSurface, Weights& weights)
      : paintSurface_(paintSurface), weights_(weights), slots_(static_cast<size_t>(weights.influences)) {}

  void pin(const Touch& touch, const Covers& covers) {
    for (const PaintSurface::Cover& cover : covers) write(cover.spot, Influences::only(touch.joint));
  }

  void add(const Touch& touch, const Covers& covers) {
    for (const PaintSurface::Cover& cover : covers)
      write(cover.spot, mix(read(cover.spot), Influences::only(touch.joint), pressureOf(touch, cover)));
  }

  // The weight goes to the vertex's other joints, or to `heir` where it has none.
  void subtract(const Touch& touch, const Covers& covers, int fallback) {
    for (const PaintSurface::Cover& cover : covers) {
      const Influences old = read(cover.spot);
      if (old.on(touch.joint) == 0) continue;
      for (const auto& [joint, amount] : old.all()) mean_.add(joint, joint == touch.joint ? 0 : amount);
      const Influences others = mean_.take();
      write(cover.spot,
            mix(old, others.all().empty() ? Influences::only(fallback) : others, pressureOf(touch, cover)));
    }
  }

  // A fine mesh needs more passes to spread a weight as far.
  void smooth(const Touch& touch, const Covers& covers) {
    std::unordered_map<uint32_t, size_t> indices;
    std::vector<Influences> values;
    const auto indexOf = [&](uint32_t spot) {
      const auto [entry, isNew] = indices.try_emplace(spot, values.size());
      if (isNew) values.push_back(read(spot));
      return entry->second;
    };
    for (const PaintSurface::Cover& cover : covers) indexOf(cover.spot);
    std::vector<std::vector<size_t>> rings;
    float length = 0;
    float edges = 0;
    for (const PaintSurface::Cover& cover : covers) {
      std::vector<size_t> ring;
      for (const uint32_t neighbour : paintSurface_.neighboursOf(cover.spot)) {
        const size_t index = indexOf(neighbour);
        if (std::ranges::count(ring, index) > 0) continue;
        ring.push_back(index);
        length += (paintSurface_.position(neighbour) - paintSurface_.position(cover.spot)).norm();
        ++edges;
      }
      rings.push_back(std::move(ring));
    }
    if (!(length > 0)) return;
    const float steps =
        touch.vertices.empty() ? kBlurRadii * touch.stroke.radius * edges / length : kSelectionBlur;
    for (auto pass = static_cast<int>(std::clamp(steps * steps, 1.0f, kMaxPasses)); pass > 0; --pass) {
      const std::vector<Influences> last = values;
      for (size_t index = 0; index < rings.size(); ++index) {
        mean_.add(last[index], 1);
        for (const size_t neighbour : rings[index]) mean_.add(last[neighbour], 1);
        values[index] = mean_.take();
      }
    }
    for (size_t index = 0; const PaintSurface::Cover& cover : covers)
      write(cover.spot, mix(read(cover.spot), values[index++], pressureOf(touch, cover)));
  }

 private:
  Influences mix(const Influences& from, const Influences& to, float share) {
    mean_.add(from, 1 - share);
    mean_.add(to, share);
    return mean_.take();
  }

  Influences read(uint32_t spot) {
    const size_t first = paintSurface_.verticesAt(spot)[0] * slots_;
    for (size_t slot = first; slot < first + slots_; ++slot)
      mean_.add(weights_.joints[slot], weights_.amounts[slot]);
    return mean_.take();
  }

  // Unlike `keepStrongest`, this takes nothing off what it keeps, or each stroke would wear the weights down.
  void write(uint32_t spot, const Influences& influences) {
    std::span<const Influence> kept = influences.all().first(std::min(influences.all().size(), slots_));
    while (kept.size() > 1 && kept.back().amount < kMinWeight) kept = kept.first(kept.size() - 1);
    double sum = 0;
    for (const Influence& influence : kept) sum += influence.amount;
    for (const uint32_t vertex : paintSurface_.verticesAt(spot)) {
      for (size_t slot = 0; slot < slots_; ++slot) {
        const Influence influence = slot < kept.size() ? kept[slot] : Influence{};
        weights_.joints[vertex * slots_ + slot] = static_cast<uint16_t>(influence.joint);
        weights_.amounts[vertex * slots_ + slot] = static_cast<float>(influence.amount / sum);
      }
    }
  }

  const PaintSurface& paintSurface_;
  Weights& weights_;
  size_t slots_;
  InfluenceMean mean_;
};

}  // namespace

void applyTouch(const PaintSurface& paintSurface, const Skeleton& skeleton, const Touch& touch,
                Weights& weights) {
  const Covers covers =
      touch.vertices.empty() ? paintSurface.under(touch.stroke) : coversOf(paintSurface, touch.vertices);
  Painter painter(paintSurface, weights);
  if (touch.kind == Touch::Kind::Pin) {
    painter.pin(touch, covers);
  } else if (touch.kind == Touch::Kind::Smooth) {
    painter.smooth(touch, covers);
  } else if (touch.strength > 0) {
    painter.add(touch, covers);
  } else {
    const int parent = skeleton[touch.joint].parent;
    painter.subtract(touch, covers, parent >= 0 && skeleton[parent].deforms ? parent : touch.joint);
  }
}

}  // namespace marrow
