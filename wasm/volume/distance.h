#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "volume/voxels.h"

namespace marrow {

constexpr float kFar = std::numeric_limits<float>::infinity();

// Straight-line distance from each voxel to the nearest one that `isSource`.
std::vector<float> distanceFrom(const Voxels& voxels, const std::function<bool(int)>& isSource);

// Lengths of shortest paths through the solid. Sources may be added at any time.
class Geodesics {
 public:
  explicit Geodesics(const Voxels& voxels)
      : voxels_(voxels), distance_(voxels.count(), kFar), source_(voxels.count(), -1) {}

  [[nodiscard]] float distance(int voxel) const { return distance_[voxel]; }
  // The label of the nearest source.
  [[nodiscard]] int source(int voxel) const { return source_[voxel]; }
  [[nodiscard]] const std::vector<int>& reached() const { return reached_; }

  // `start` may be negative, for a source with a radius.
  void addSource(int voxel, float start, int label) {
    if (improve(voxel, start, label)) fresh_.push_back(voxel);
  }

  // Grows the paths from the new sources, through voxels where `worthIt(voxel, distance)`.
  // Dial's algorithm: no step is shorter than one, so buckets of that width replace a heap.
  template <class WorthIt>
  void spread(WorthIt worthIt) {
    float lowest = kFar;
    for (const int voxel : fresh_) lowest = std::min(lowest, distance_[voxel]);
    const auto enqueue = [&](int voxel) {
      const auto bucket = static_cast<size_t>(distance_[voxel] - lowest);
      if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
      buckets_[bucket].push_back({voxel, distance_[voxel]});
    };
    for (const int voxel : fresh_) enqueue(voxel);
    fresh_.clear();
    const float* const known = distance_.data();
    // NOLINTNEXTLINE(modernize-loop-convert): both vectors grow inside the loops.
    for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      for (size_t next = 0; next < buckets_[bucket].size(); ++next) {
        const Entry entry = buckets_[bucket][next];
        if (entry.distance > distance_[entry.voxel] || !worthIt(entry.voxel, entry.distance)) continue;
        // Sifted without a branch, which no processor could predict.
        std::array<Entry, 27> shorter;
        size_t count = 0;
        voxels_.forEachNeighbour(entry.voxel, [&](int neighbour, float step) {
          shorter[count] = {neighbour, entry.distance + step};
          count += static_cast<size_t>(entry.distance + step < known[neighbour]);
        });
        for (const auto [voxel, distance] : std::span(shorter).first(count)) {
          improve(voxel, distance, source_[entry.voxel]);
          enqueue(voxel);
        }
      }
      buckets_[bucket].clear();
    }
  }

  void spread() {
    spread([](int /*voxel*/, float /*distance*/) { return true; });
  }

  // Forgets every source, in time proportional to what was reached.
  void clear() {
    for (const int voxel : reached_) distance_[voxel] = kFar;
    reached_.clear();
  }

 private:
  struct Entry {
    int voxel;
    float distance;
  };

  bool improve(int voxel, float distance, int label) {
    if (distance >= distance_[voxel]) return false;
    if (distance_[voxel] == kFar) reached_.push_back(voxel);
    distance_[voxel] = distance;
    source_[voxel] = label;
    return true;
  }

  const Voxels& voxels_;
  std::vector<float> distance_;
  std::vector<int> source_;
  std::vector<int> reached_;
  std::vector<int> fresh_;
  std::vector<std::vector<Entry>> buckets_;
};

}  // namespace marrow
