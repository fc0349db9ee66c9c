#include "separation/membrane.h"

#include <limits>
#include <numeric>

#include "geometry/measures.h"
#include "geometry/nearest.h"

namespace marrow {
namespace {

constexpr size_t kLargestFan = 6;
constexpr size_t kChordEnds = 48;  // that are tried around a loop
constexpr float kFoldCost = 0.5f;  // beside a chord's length over that of the shorter way round
constexpr int kRelaxations = 10;
constexpr float kInflation = -1.04f;
constexpr float kHidden = 1;        // voxels of depth
constexpr float kRoomTaken = 0.8f;  // of the way to the solid's surface

using Loop = std::vector<uint32_t>;

// Splits a loop by its best chord, and then each half (Schroeder et al. 1992).
class LoopSplitter {
 public:
  LoopSplitter(Mesh& mesh, float spacing) : mesh_(mesh), spacing_(spacing) {}

  void fill(Loop whole) {
    for (std::vector<Loop> loops{std::move(whole)}; !loops.empty();) {
      const Loop loop = std::move(loops.back());
      loops.pop_back();
      measure(loop);
      if (loop.size() <= kLargestFan || arcs_.back() < kLargestFan * spacing_) {
        addFan(loop);
        continue;
      }
      const auto [from, to] = findChord(loop);
      const Loop chord = addChord(loop, from, to);
      Loop& near = loops.emplace_back(loop.begin() + from, loop.begin() + to + 1);
      near.insert(near.end(), chord.rbegin(), chord.rend());
      Loop& far = loops.emplace_back(loop.begin() + to, loop.end());
      far.insert(far.end(), loop.begin(), loop.begin() + from + 1);
      far.insert(far.end(), chord.begin(), chord.end());
    }
  }

 private:
  [[nodiscard]] const Vec3& at(uint32_t vertex) const { return mesh_.positions[vertex]; }

  uint32_t addVertex(const Vec3& position) {
    mesh_.positions.push_back(position);
    return static_cast<uint32_t>(mesh_.positions.size()) - 1;
  }

  void measure(const Loop& loop) {
    arcs_.assign(1, 0);
    areas_.assign(1, Vec3::Zero());
    for (size_t index = 0; index < loop.size(); ++index) {
      const Vec3 from = at(loop[index]) - at(loop[0]);
      const Vec3 to = at(loop[(index + 1) % loop.size()]) - at(loop[0]);
      arcs_.push_back(arcs_.back() + (to - from).norm());
      const Vec3 area = areas_.back() + from.cross(to);
      areas_.push_back(area);
    }
  }

  // A chord across a bay lies outside the loop, and makes halves that face opposite ways.
  [[nodiscard]] std::pair<ptrdiff_t, ptrdiff_t> findChord(const Loop& loop) const {
    const size_t stride = loop.size() / kChordEnds + 1;
    std::pair<size_t, size_t> best{0, loop.size() / 2};
    float least = std::numeric_limits<float>::infinity();
    for (size_t from = 0; from < loop.size(); from += stride) {
      for (size_t to = from + 3; to < loop.size() && to + 3 <= from + loop.size(); to += stride) {
        const float arc = std::min(arcs_[to] - arcs_[from], arcs_.back() - arcs_[to] + arcs_[from]);
        const Vec3 near =
            areas_[to] - areas_[from] + (at(loop[to]) - at(loop[0])).cross(at(loop[from]) - at(loop[0]));
        const float cost = ((at(loop[to]) - at(loop[from])).norm() + spacing_) / arc +
                           kFoldCost * (1 - near.normalized().dot((areas_.back() - near).normalized()));
        if (!(cost < least)) continue;
        least = cost;
        best = {from, to};
      }
    }
    return best;
  }

  // Its inner vertices: at least one, and few enough to leave both halves smaller than the loop.
  Loop addChord(const Loop& loop, ptrdiff_t from, ptrdiff_t to) {
    const Vec3 start = at(loop[from]);
    const Vec3 span = at(loop[to]) - start;
    const ptrdiff_t most = std::min(to - from, std::ssize(loop) - to + from) - 2;
    const ptrdiff_t count = std::clamp<ptrdiff_t>(std::lround(span.norm() / spacing_) - 1, 1, most);
    Loop chord;
    for (ptrdiff_t step = 1; step <= count; ++step)
      chord.push_back(addVertex(start + span * static_cast<float>(step) / static_cast<float>(count + 1)));
    return chord;
  }

  void addFan(const Loop& loop) {
    Vec3 middle = Vec3::Zero();
    for (const uint32_t vertex : loop) middle += at(vertex) / static_cast<float>(loop.size());
    const uint32_t hub = addVertex(middle);
    for (size_t index = 0; index < loop.size(); ++index)
      mesh_.triangles.push_back({loop[index], loop[(index + 1) % loop.size()], hub});
  }

  Mesh& mesh_;
  float spacing_;
  // From the loop's first vertex to each: the length, and twice the area vector that it sweeps.
  std::vector<float> arcs_;
  std::vector<Vec3> areas_;
};

// Draws the values from `first` on towards those of their neighbours, and more so of the near ones.
template <class Value>
void relax(const Mesh& mesh, size_t first, int steps, std::vector<Value>& values) {
  for (int step = 0; step < steps; ++step) {
    std::vector<Value> sums = values;
    for (Value& sum : sums) sum *= 0;
    std::vector<float> totals(values.size());
    for (const Triangle& triangle : mesh.triangles) {
      for (size_t corner = 0; corner < 3; ++corner) {
        const uint32_t from = triangle[corner];
        const uint32_t to = triangle[(corner + 1) % 3];
        const float nearness = 1 / std::sqrt((mesh.positions[to] - mesh.positions[from]).norm() + 1e-3f);
        sums[from] += nearness * (values[from] + values[to]) / 2;
        totals[from] += nearness;
      }
    }
    for (size_t vertex = first; vertex < values.size(); ++vertex)
      values[vertex] = sums[vertex] / totals[vertex];
  }
}

// Takes out bumps without shrinking it (Taubin 1995).
void fair(Mesh& membrane, size_t rimSize) {
  for (int step = 0; step < 2 * kRelaxations; ++step) {
    std::vector<Vec3> relaxed = membrane.positions;
    relax(membrane, rimSize, 1, relaxed);
    for (size_t vertex = rimSize; vertex < relaxed.size(); ++vertex)
      membrane.positions[vertex] +=
          (step % 2 == 0 ? 1 : kInflation) * (relaxed[vertex] - membrane.positions[vertex]);
  }
}

// For each inner vertex: its distance from the rim, and the radius of the largest inscribed disc that holds
// it.
std::vector<std::pair<float, float>> measureWidths(const Mesh& membrane, size_t rimSize) {
  const auto inner = std::span(membrane.positions).subspan(rimSize);
  const NearestPoints rim(
      {membrane.positions.begin(), membrane.positions.begin() + static_cast<ptrdiff_t>(rimSize)});
  std::vector<std::pair<float, float>> widths;
  for (const Vec3& point : inner)
    widths.emplace_back((point - membrane.positions[rim.nearest(point)]).norm(), 0);
  for (size_t centre = 0; centre < inner.size(); ++centre) {
    const float radius = widths[centre].first;
    for (size_t vertex = 0; vertex < inner.size(); ++vertex) {
      if ((inner[vertex] - inner[centre]).squaredNorm() <= radius * radius)
        widths[vertex].second = std::max(widths[vertex].second, radius);
    }
  }
  return widths;
}

}  // namespace

Mesh spanLoop(std::span<const Vec3> rim, float spacing) {
  Mesh membrane{{rim.begin(), rim.end()}, {}};
  Loop loop(rim.size());
  std::iota(loop.begin(), loop.end(), 0U);
  LoopSplitter(membrane, spacing).fill(std::move(loop));
  std::vector<Vec3> positions = membrane.positions;
  relax(membrane, rim.size(), kRelaxations, positions);
  membrane.positions = std::move(positions);
  return membrane;
}

std::vector<float> rimShares(std::span<const Vec3> rim, const Vec3& point) {
  std::vector<float> shares;
  shares.reserve(rim.size());
  float total = 0;
  for (const Vec3& other : rim) {
    const float nearness = 1 / ((other - point).squaredNorm() + 1e-4f);
    total += shares.emplace_back(nearness * nearness);
  }
  for (float& share : shares) share /= total;
  return shares;
}

void bulge(Mesh& membrane, std::span<const Vec3> slopes, const Solid& solid) {
  const size_t rimSize = slopes.size();
  std::vector<Vec3> normals = vertexNormals(membrane);
  relax(membrane, 0, kRelaxations, normals);
  std::vector<float> sines(rimSize);
  for (size_t vertex = 0; vertex < rimSize; ++vertex)
    sines[vertex] = slopes[vertex].dot(normals[vertex].normalized());
  const float side = std::accumulate(sines.begin(), sines.end(), 0.0f) < 0 ? -1 : 1;

  std::vector<float> heights(rimSize);
  for (const auto& [inset, radius] : measureWidths(membrane, rimSize)) {
    const Vec3& point = membrane.positions[heights.size()];
    const Vec3 outward = side * normals[heights.size()].normalized();
    const std::vector<float> shares = rimShares(std::span(membrane.positions).first(rimSize), point);
    const float sine =
        std::clamp(side * std::inner_product(shares.begin(), shares.end(), sines.begin(), 0.0f), 0.01f, 1.0f);
    const float offset = sine * (radius - inset);
    const float height =
        (std::sqrt(std::max(radius * radius - offset * offset, 0.0f)) - radius * std::sqrt(1 - sine * sine)) /
        sine;
    float room = 0;
    while (kRoomTaken * room < height && solid.depthAt(point + (room + 0.5f) * outward) > kHidden)
      room += 0.5f;
    heights.push_back(std::min(height, kRoomTaken * room));
  }
  relax(membrane, rimSize, 3, heights);
  for (size_t vertex = rimSize; vertex < heights.size(); ++vertex)
    membrane.positions[vertex] += side * heights[vertex] * normals[vertex].normalized();
  fair(membrane, rimSize);
}

}  // namespace marrow
