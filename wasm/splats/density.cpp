#include "splats/density.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>
#include <utility>

#include "volume/inside.h"

namespace marrow {
namespace {

constexpr float kFinest = 256;  // cells along the figure
constexpr float kMaxCells = 3e6f;
constexpr size_t kMaxSplats = 1'000'000;  // more add nothing at that resolution
constexpr float kCellSpacings = 1.5f;     // any finer, and chance leaves holes that hollow the figure out
constexpr float kMaxDabs = 3e6f;
constexpr float kDeviations = 2;   // how far a splat reaches
constexpr float kWidest = 0.08f;   // of the figure's size; a wider splat is haze
constexpr float kOpaque = 0.3f;    // the optical depth across a cell that makes it a wall
constexpr float kOfUsual = 0.25f;  // of the usual depth at a splat, where that is less
constexpr float kSpeck = 0.01f;    // of the largest part's cells

// A splat as a disc: its two longest axes.
struct Disc {
  Vec3 centre;
  std::array<Vec3, 2> axes;
  float opacity = 0;
};

// The cluster is of a sample, so its cells' neighbours count too.
std::vector<uint32_t> findMembers(const Splats& splats, const FigureAndFloor& scene) {
  const Cluster& figure = scene.figure;
  const Frame frame{.origin = figure.bounds.center(), .unit = figure.gap};
  const Grid grid(figure.bounds.sizes() / (2 * figure.gap) + Vec3::Ones());
  std::vector<bool> isNear(grid.cellCount());
  for (const Vec3& point : figure.points) {
    const int cell = grid.cellAt(frame.enter(point));
    if (cell < 0) continue;
    isNear[cell] = true;
    for (const Grid::Step& step : grid.steps()) isNear[cell + step.offset] = true;
  }
  std::vector<uint32_t> members;
  for (uint32_t splat = 0; splat < splats.size(); ++splat) {
    const Vec3& centre = splats.centres[splat];
    const int cell = grid.cellAt(frame.enter(centre));
    if (cell >= 0 && isNear[cell] && splats.opacities[splat] > 0 &&
        (!scene.floor || scene.floor->heightOf(centre) > 0))
      members.push_back(splat);
  }
  return members;
}

std::vector<Disc> toDiscs(const Splats& splats, std::span<const uint32_t> members, float widest) {
  const size_t step = members.size() / kMaxSplats + 1;
  std::vector<Disc> discs;
  for (size_t member = 0; member < members.size(); member += step) {
    const uint32_t splat = members[member];
    int thinnest = 0;
    splats.scales[splat].minCoeff(&thinnest);
    const float longest = splats.scales[splat].maxCoeff();
    const Eigen::Matrix3f axes = splats.axes(splat);
    discs.push_back({splats.centres[splat],
                     {axes.col((thinnest + 1) % 3), axes.col((thinnest + 2) % 3)},
                     splats.opacities[splat] * static_cast<float>(step)});
    // Even so, it marks its cell as occupied.
    if (longest > widest) {
      for (Vec3& axis : discs.back().axes) axis *= widest / longest;
    }
  }
  return discs;
}

// How many samples, a cell apart, lie to each side of a disc's centre.
int dabsAlong(const Vec3& axis, float cell) {
  return static_cast<int>(kDeviations * axis.norm() / cell);
}

// The finest cell size that the splats' spacing and the budgets allow.
float chooseCell(std::span<const Disc> discs, const Cluster& figure) {
  const float spacing =
      spacingOf(figure.points) * std::sqrt(std::min(1.0f, 1.0f * figure.points.size() / discs.size()));
  for (float cell = std::max(figure.size() / kFinest, kCellSpacings * spacing);; cell *= 1.15f) {
    if ((figure.bounds.sizes() / cell).prod() > kMaxCells) continue;
    float dabs = 0;
    for (const auto& [centre, axes, opacity] : discs)
      dabs += (2.0f * dabsAlong(axes[0], cell) + 1) * (2.0f * dabsAlong(axes[1], cell) + 1);
    if (dabs <= kMaxDabs) return cell;
  }
}

// By cell: the area that the splats cover, in faces of a cell.
class Cover {
 public:
  explicit Cover(const SplatVolume& volume)
      : frame_(volume.frame), grid_(volume.occupancy.grid), amounts_(grid_.cellCount()) {}

  void add(const Disc& disc) {
    const Vec3 centre = frame_.enter(disc.centre);
    const std::array<Vec3, 2> axes{disc.axes[0] / frame_.unit, disc.axes[1] / frame_.unit};
    // Points with no size, as converters from point clouds write, still count.
    const float area = std::max(2 * std::numbers::pi_v<float> * axes[0].norm() * axes[1].norm(), 1e-6f);
    for (int side = 0; side < 2; ++side) spread(axes[side], rows_[side]);
    for (const auto& [first, firstShare] : rows_[0]) {
      for (const auto& [second, secondShare] : rows_[1])
        dab(centre + first + second, disc.opacity * area * firstShare * secondShare);
    }
  }

  [[nodiscard]] float in(int cell) const { return cell < 0 ? 0 : amounts_[cell]; }

 private:
  using Row = std::vector<std::pair<Vec3, float>>;

  static void spread(const Vec3& axis, Row& row) {
    row.assign(1, {Vec3::Zero(), 1});
    float total = 1;
    for (int step = dabsAlong(axis, 1); step > 0; --step) {
      const float deviations = static_cast<float>(step) / axis.norm();
      const float share = std::exp(-deviations * deviations / 2);
      for (const float sign : {-1.0f, 1.0f}) row.emplace_back(sign * deviations * axis, share);
      total += 2 * share;
    }
    for (auto& [offset, share] : row) share /= total;
  }

  // Shared among the eight nearest cells, none of them on the grid's border.
  void dab(const Vec3& point, float amount) {
    const Vec3 low = point.array().floor();
    const int first = grid_.cellAt(low);
    if (first < 0 || grid_.cellAt(low + Vec3::Ones()) < 0) return;
    const Vec3 high = point - low;
    const Eigen::Vector3i& sides = grid_.sides();
    for (int z = 0; z < 2; ++z) {
      for (int y = 0; y < 2; ++y) {
        const float inRow = amount * (z == 0 ? 1 - high.z() : high.z()) * (y == 0 ? 1 - high.y() : high.y());
        float* row = &amounts_[first + sides.x() * (y + sides.y() * z)];
        row[0] += inRow * (1 - high.x());
        row[1] += inRow * high.x();
      }
    }
  }

  const Frame& frame_;
  const Grid& grid_;
  std::vector<float> amounts_;
  std::array<Row, 2> rows_;
};

void markWalls(std::span<const Disc> discs, const std::optional<Floor>& floor, SplatVolume& volume) {
  Cover cover(volume);
  for (const Disc& disc : discs) cover.add(disc);
  const Grid& grid = volume.occupancy.grid;
  std::vector<float> usual;
  usual.reserve(discs.size());
  for (const Disc& disc : discs) usual.push_back(cover.in(grid.cellAt(volume.frame.enter(disc.centre))));
  const auto middle = usual.begin() + std::ssize(usual) / 2;
  std::ranges::nth_element(usual, middle);
  const float least = std::min(kOpaque, kOfUsual * *middle);
  for (int cell = 0; cell < grid.cellCount(); ++cell) {
    if (cover.in(cell) > least && (!floor || floor->heightOf(volume.frame.leave(grid.centre(cell))) > 0))
      volume.occupancy.cells[cell] = Cell::kWall;
  }
}

// Calls `visit` with the cells of each connected part that is full, or of each that is empty.
template <class Visit>
void forEachPart(const Occupancy& occupancy, bool isFull, Visit visit) {
  const Eigen::Vector3i& sides = occupancy.grid.sides();
  const std::array strides{1, sides.x(), sides.x() * sides.y()};
  std::vector<uint8_t> isOpen(occupancy.cells.size());
  std::ranges::transform(occupancy.cells, isOpen.begin(),
                         [&](Cell cell) { return (cell != Cell::kEmpty) == isFull; });
  std::vector<int> part;
  const auto enter = [&](int cell) {
    if (cell >= 0 && cell < std::ssize(isOpen) && std::exchange(isOpen[cell], 0) != 0) part.push_back(cell);
  };
  for (int seed = 0; seed < std::ssize(isOpen); ++seed) {
    enter(seed);
    for (size_t done = 0; done < part.size();) {
      const int cell = part[done++];
      for (const int stride : strides) {
        enter(cell + stride);
        enter(cell - stride);
      }
    }
    if (!part.empty()) visit(std::exchange(part, {}));
  }
}

void fillHollows(Occupancy& occupancy) {
  markInside(occupancy);
  forEachPart(occupancy, false, [&](const std::vector<int>& part) {
    if (part[0] == 0) return;  // the outside
    for (const int cell : part) occupancy.cells[cell] = Cell::kInside;
  });
}

void dropSpecks(Occupancy& occupancy) {
  std::vector<std::vector<int>> parts;
  size_t largest = 0;
  forEachPart(occupancy, true, [&](std::vector<int> part) {
    largest = std::max(largest, part.size());
    parts.push_back(std::move(part));
  });
  for (const std::vector<int>& part : parts) {
    if (part.size() >= kSpeck * largest) continue;
    for (const int cell : part) occupancy.cells[cell] = Cell::kEmpty;
  }
}

}  // namespace

SplatVolume voxelizeSplats(const Splats& splats, const FigureAndFloor& scene) {
  const Cluster& figure = scene.figure;
  const std::vector<Disc> discs = toDiscs(splats, findMembers(splats, scene), kWidest * figure.size());
  const float cell = discs.empty() ? figure.size() : chooseCell(discs, figure);
  SplatVolume volume{{.origin = figure.bounds.center(), .unit = cell},
                     {Grid((figure.bounds.sizes() / 2 + Vec3::Constant(figure.gap)) / cell), {}}};
  volume.occupancy.cells.resize(volume.occupancy.grid.cellCount(), Cell::kEmpty);
  if (discs.empty()) return volume;
  markWalls(discs, scene.floor, volume);
  fillHollows(volume.occupancy);
  dropSpecks(volume.occupancy);
  return volume;
}

Mesh extractSurface(const SplatVolume& volume) {
  const auto& [grid, cells] = volume.occupancy;
  const std::array strides{1, grid.sides().x(), grid.sides().x() * grid.sides().y()};
  Mesh mesh;
  std::unordered_map<int, uint32_t> corners;  // by the cell whose lowest corner it is
  const auto cornerOf = [&](int cell) {
    const auto [corner, isNew] = corners.try_emplace(cell, mesh.positions.size());
    if (isNew) mesh.positions.push_back(volume.frame.leave(grid.centre(cell) - Vec3::Constant(0.5f)));
    return corner->second;
  };
  for (int cell = strides[2]; cell < grid.cellCount(); ++cell) {
    const bool isFull = cells[cell] != Cell::kEmpty;
    for (int axis = 0; axis < 3; ++axis) {
      if (isFull == (cells[cell - strides[axis]] != Cell::kEmpty)) continue;
      const int first = strides[(axis + (isFull ? 2 : 1)) % 3];
      const int second = strides[(axis + (isFull ? 1 : 2)) % 3];
      const std::array quad{cornerOf(cell), cornerOf(cell + first), cornerOf(cell + first + second),
                            cornerOf(cell + second)};
      mesh.triangles.push_back({quad[0], quad[1], quad[2]});
      mesh.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return mesh;
}

}  // namespace marrow
