#include "volume/join_parts.h"

#include <algorithm>
#include <utility>

#include "geometry/disjoint_sets.h"
#include "geometry/segment.h"

namespace marrow {
namespace {

constexpr float kCrumbShare = 0.002f;  // of the largest part's cells
constexpr int kUnclaimed = -1;

using Part = std::vector<int>;  // cells

std::vector<Part> findParts(const Occupancy& occupancy) {
  std::vector<Part> parts;
  std::vector<Cell> left = occupancy.cells;
  for (int first = 0; first < occupancy.grid.cellCount(); ++first) {
    if (left[first] == Cell::kEmpty) continue;
    left[first] = Cell::kEmpty;
    Part& part = parts.emplace_back(1, first);
    for (size_t next = 0; next < part.size(); ++next) {
      for (const Grid::Step& step : occupancy.grid.steps()) {
        const int cell = part[next] + step.offset;
        if (std::exchange(left[cell], Cell::kEmpty) != Cell::kEmpty) part.push_back(cell);
      }
    }
  }
  return parts;
}

void eraseCrumbs(Occupancy& occupancy, std::vector<Part>& parts) {
  const size_t largest = std::ranges::max_element(parts, {}, &Part::size)->size();
  std::erase_if(parts, [&](const Part& part) {
    if (static_cast<float>(part.size()) >= kCrumbShare * static_cast<float>(largest)) return false;
    for (const int cell : part) occupancy.cells[cell] = Cell::kEmpty;
    return true;
  });
}

void drawBridge(Occupancy& occupancy, const Segment& bridge) {
  const int steps = 2 * static_cast<int>(bridge.length() + 1);
  for (int step = 0; step <= steps; ++step) {
    Cell& cell =
        occupancy
            .cells[occupancy.grid.cellAt(bridge.at(static_cast<float>(step) / static_cast<float>(steps)))];
    if (cell == Cell::kEmpty) cell = Cell::kInside;
  }
}

}  // namespace

float joinParts(Occupancy& occupancy) {
  std::vector<Part> parts = findParts(occupancy);
  eraseCrumbs(occupancy, parts);
  if (parts.size() == 1) return 0;

  // All parts grow at once, so they meet in the order of Kruskal's minimum spanning tree.
  struct Claim {
    int part;
    int source;
  };
  const Grid& grid = occupancy.grid;
  std::vector<Claim> claims;
  std::vector<int> claimOn(occupancy.cells.size(), kUnclaimed);
  std::vector<int> front;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const int cell : parts[part]) {
      claimOn[cell] = static_cast<int>(claims.size());
      claims.push_back({static_cast<int>(part), cell});
      front.push_back(cell);
    }
  }

  DisjointSets joined(parts.size());
  float widest = 0;
  size_t apart = parts.size();
  while (apart > 1 && !front.empty()) {
    struct Meeting {
      Segment bridge;
      int one;
      int other;
    };
    std::vector<Meeting> meetings;
    for (const int cell : std::exchange(front, {})) {
      const Claim& own = claims[claimOn[cell]];
      for (int face = 0; face < 6; ++face) {
        const int next = grid.cellAt(grid.centre(cell) + (face < 3 ? 1.0f : -1.0f) * Vec3::Unit(face % 3));
        if (next < 0) continue;
        if (claimOn[next] == kUnclaimed) {
          claimOn[next] = claimOn[cell];
          front.push_back(next);
        } else if (const Claim& met = claims[claimOn[next]]; joined.find(met.part) != joined.find(own.part)) {
          meetings.push_back({{grid.centre(own.source), grid.centre(met.source)}, own.part, met.part});
        }
      }
    }
    std::ranges::stable_sort(meetings, {}, [](const Meeting& meeting) { return meeting.bridge.length(); });
    for (const Meeting& meeting : meetings) {
      if (!joined.join(meeting.one, meeting.other)) continue;
      drawBridge(occupancy, meeting.bridge);
      widest = std::max(widest, meeting.bridge.length());
      --apart;
    }
  }
  return widest;
}

}  // namespace marrow
