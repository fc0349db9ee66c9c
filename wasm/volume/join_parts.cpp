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

struct Meeting {
  Segment bridge;
  std::pair<int, int> parts;  // in rising order, like the bridge's ends
};

// Two flat faces meet everywhere at once. Of each pair's meetings, the one in the middle; shortest first.
std::vector<Meeting> middlemost(std::vector<Meeting> meetings) {
  std::ranges::stable_sort(meetings, {}, &Meeting::parts);
  std::vector<Meeting> chosen;
  for (auto first = meetings.begin(); first != meetings.end();) {
    const auto pair = std::ranges::equal_range(first, meetings.end(), first->parts, {}, &Meeting::parts);
    Vec3 middle = Vec3::Zero();
    for (const Meeting& meeting : pair) middle += meeting.bridge.at(0.5f) / static_cast<float>(pair.size());
    chosen.push_back(std::ranges::min(pair, {}, [&](const Meeting& meeting) {
      return meeting.bridge.length() + 0.5f * (meeting.bridge.at(0.5f) - middle).norm();
    }));
    first = pair.end();
  }
  std::ranges::stable_sort(chosen, {}, [](const Meeting& meeting) { return meeting.bridge.length(); });
  return chosen;
}

// All parts grow into the empty cells at once, so they meet in the order of Kruskal's minimum spanning tree.
class Growth {
 public:
  Growth(const Grid& grid, const std::vector<Part>& parts)
      : grid_(grid), claimOn_(grid.cellCount(), kUnclaimed) {
    for (size_t part = 0; part < parts.size(); ++part) {
      for (const int cell : parts[part]) {
        claimOn_[cell] = static_cast<int>(claims_.size());
        claims_.push_back({static_cast<int>(part), cell});
        front_.push_back(cell);
      }
    }
  }

  // Grows by one cell, and returns where parts that are not `joined` yet have met.
  std::vector<Meeting> step(DisjointSets& joined) {
    std::vector<Meeting> meetings;
    for (const int cell : std::exchange(front_, {})) {
      const Claim& own = claims_[claimOn_[cell]];
      const Vec3 centre = grid_.centre(cell);
      for (int face = 0; face < 6; ++face) {
        const int next = grid_.cellAt(centre + (face < 3 ? 1.0f : -1.0f) * Vec3::Unit(face % 3));
        if (next < 0) continue;
        if (claimOn_[next] == kUnclaimed) {
          claimOn_[next] = claimOn_[cell];
          front_.push_back(next);
        } else if (const Claim& met = claims_[claimOn_[next]];
                   joined.find(met.part) != joined.find(own.part)) {
          const auto [low, high] = std::ranges::minmax(own, met, {}, &Claim::part);
          meetings.push_back({{grid_.centre(low.source), grid_.centre(high.source)}, {low.part, high.part}});
        }
      }
    }
    return meetings;
  }

 private:
  struct Claim {
    int part;
    int source;  // the part's cell that this claim grew from
  };

  const Grid& grid_;
  std::vector<int> claimOn_;  // by cell
  std::vector<Claim> claims_;
  std::vector<int> front_;
};

}  // namespace

float joinParts(Occupancy& occupancy) {
  std::vector<Part> parts = findParts(occupancy);
  eraseCrumbs(occupancy, parts);
  if (parts.size() == 1) return 0;

  Growth growth(occupancy.grid, parts);
  DisjointSets joined(parts.size());
  float widest = 0;
  for (size_t apart = parts.size(); apart > 1;) {
    for (const Meeting& meeting : middlemost(growth.step(joined))) {
      if (!joined.join(meeting.parts.first, meeting.parts.second)) continue;
      drawBridge(occupancy, meeting.bridge);
      widest = std::max(widest, meeting.bridge.length());
      --apart;
    }
  }
  return widest;
}

}  // namespace marrow
