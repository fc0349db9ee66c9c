#include "separation/boundary.h"

#include <algorithm>
#include <map>

#include "separation/sides.h"

namespace marrow {
namespace {

// Loops, and paths that end on the rims of an open shell.
std::vector<BoundaryRun> traceBoundary(const CutMesh& cut, const std::vector<bool>& isInside) {
  std::vector<BoundaryRun::Step> steps;
  std::map<uint32_t, std::vector<size_t>> stepsAt;
  cut.forEachEdgeFrom(pointsOnBothSides(sidesOf(cut.surface, isInside)), [&](EdgeSides sides) {
    const auto isOwn = [&](const HalfEdge& side) -> bool { return isInside[side.triangle]; };
    const auto inside = std::ranges::find_if(sides, isOwn);
    const auto outside = std::ranges::find_if_not(sides, isOwn);
    if (inside == sides.end() || outside == sides.end()) return;
    for (const uint32_t end : {inside->low, inside->high}) stepsAt[end].push_back(steps.size());
    steps.push_back({*inside, *outside});
  });
  const auto follow = [&](uint32_t start) {
    BoundaryRun run;
    run.points = {start};
    for (uint32_t at = start; !stepsAt[at].empty(); run.points.push_back(at)) {
      const size_t index = stepsAt[at].back();
      const HalfEdge& edge = run.steps.emplace_back(steps[index]).inside;
      for (const uint32_t end : {edge.low, edge.high}) std::erase(stepsAt[end], index);
      at = edge.low == at ? edge.high : edge.low;
    }
    return run;
  };
  std::vector<BoundaryRun> runs;
  for (const bool wantsEnds : {true, false}) {
    for (auto& [start, ways] : stepsAt) {
      while (wantsEnds ? ways.size() % 2 == 1 : !ways.empty()) runs.push_back(follow(start));
    }
  }
  return runs;
}

// So that it begins and ends at that point.
void restart(BoundaryRun& loop, ptrdiff_t first) {
  loop.points.pop_back();
  std::ranges::rotate(loop.points, loop.points.begin() + first);
  std::ranges::rotate(loop.steps, loop.steps.begin() + first);
  loop.points.push_back(loop.points.front());
}

std::vector<bool> flagFree(const Mesh& surface, const BoundaryRun& run,
                           const std::function<bool(uint32_t point)>& isFree, float leastHold) {
  std::vector<bool> flags;
  float hold = 0;
  size_t lastFree = SIZE_MAX;
  for (size_t at = 0; at < run.points.size(); ++at) {
    flags.push_back(isFree(run.points[at]));
    if (at > 0) hold += (surface.positions[run.points[at]] - surface.positions[run.points[at - 1]]).norm();
    if (!flags[at]) continue;
    for (size_t between = lastFree; between < at && hold < leastHold; ++between) flags[between] = true;
    hold = 0;
    lastFree = at;
  }
  return flags;
}

}  // namespace

std::vector<BoundaryRun> findFreeRuns(const CutMesh& cut, const std::vector<bool>& isInside,
                                      const std::function<bool(uint32_t point)>& isFree, float leastHold) {
  std::vector<BoundaryRun> runs;
  for (BoundaryRun& whole : traceBoundary(cut, isInside)) {
    const auto firstFree = std::ranges::find_if(whole.points, isFree);
    if (firstFree == whole.points.end()) continue;
    // From a free point, no hold is split by the loop's ends, and from a held one no run is.
    if (whole.isLoop()) restart(whole, firstFree - whole.points.begin());
    std::vector<bool> flags = flagFree(cut.surface, whole, isFree, leastHold);
    const ptrdiff_t firstHeld = std::ranges::find(flags, false) - flags.begin();
    if (whole.isLoop() && firstHeld < std::ssize(flags)) {
      restart(whole, firstHeld);
      std::rotate(flags.begin(), flags.begin() + firstHeld, flags.end() - 1);
      flags.back() = false;
    }
    for (ptrdiff_t first = 0, last = 0; first + 1 < std::ssize(flags); first = last) {
      last = first + 1;
      while (flags[last] && last + 1 < std::ssize(flags)) ++last;
      if (last == first + 1 && !flags[first] && !flags[last]) continue;
      runs.push_back({{whole.points.begin() + first, whole.points.begin() + last + 1},
                      {whole.steps.begin() + first, whole.steps.begin() + last},
                      {!flags[first], !flags[last]}});
    }
  }
  return runs;
}

}  // namespace marrow
