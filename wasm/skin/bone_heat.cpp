#include "skin/bone_heat.h"

#include <Eigen/SparseCholesky>
#include <functional>
#include <utility>

#include "geometry/nearest.h"
#include "geometry/shells.h"

// Unlike the paper, every vertex is heated, by the geodesic prior rather than by the nearest visible
// bone, so no shell can make the system singular.
namespace marrow {
namespace {

// Heat spreads about this far: a share of the distance to the bone, plus a share of the body's size.
constexpr float kBlurPerDistance = 0.5f;
constexpr float kLeastBlur = 0.005f;
constexpr float kLeastHeat = 0.002f;
constexpr float kLeastConductance = 0.02f;
constexpr float kMostConductance = 100;    // a sliver's cotangent would swamp the rest of the system
constexpr float kShellReach = 0.01f;       // of the body's size
constexpr float kShellConductance = 0.1f;  // at half that reach

class Conductances {
 public:
  explicit Conductances(size_t vertices) : diagonal_(vertices) {}

  void link(uint32_t a, uint32_t b, double conductance) {
    if (a == b) return;
    entries_.emplace_back(std::max(a, b), std::min(a, b), -conductance);
    ground(a, conductance);
    ground(b, conductance);
  }

  void ground(uint32_t vertex, double conductance) { diagonal_[vertex] += conductance; }

  // The lower triangle.
  Eigen::SparseMatrix<double> matrix() && {
    const auto count = static_cast<int>(diagonal_.size());
    for (int vertex = 0; vertex < count; ++vertex) entries_.emplace_back(vertex, vertex, diagonal_[vertex]);
    Eigen::SparseMatrix<double> matrix(count, count);
    matrix.setFromTriplets(entries_.begin(), entries_.end());
    return matrix;
  }

 private:
  std::vector<Eigen::Triplet<double>> entries_;
  std::vector<double> diagonal_;
};

// Cotangent weights, kept positive so that heat stays between zero and one on any triangles.
// Returns each vertex's share of the area.
std::vector<double> linkSurface(const Proxy& proxy, Conductances& system) {
  const Mesh& mesh = proxy.mesh;
  std::vector<double> areas(mesh.positions.size(), 1e-4 + 0.05 * proxy.cell * proxy.cell);

  for (const Triangle& triangle : mesh.triangles) {
    const float area = areaVector(mesh, triangle).norm();
    for (size_t corner = 0; corner < 3; ++corner) {
      const uint32_t from = triangle[(corner + 1) % 3];
      const uint32_t to = triangle[(corner + 2) % 3];
      const Vec3& apex = mesh.positions[triangle[corner]];
      const float halfCotangent =
          area > 0 ? (mesh.positions[from] - apex).dot(mesh.positions[to] - apex) / (4 * area) : 0;
      system.link(from, to, std::clamp(halfCotangent, kLeastConductance, kMostConductance));
      areas[triangle[corner]] += area / 3;
    }
  }
  return areas;
}

bool areAdjacent(const Skeleton& skeleton, int a, int b) {
  return a == b || skeleton[a].parent == b || skeleton[b].parent == a;
}

// Shells that touch conduct too, or a soup would crack, unless they belong to unrelated bones.
void linkShells(const Solid& solid, const Skeleton& skeleton, const std::vector<Prior>& priors,
                Conductances& system) {
  const Mesh& mesh = solid.proxy.mesh;
  const Groups shells = findShells(mesh);
  if (shells.count == 1) return;
  const NearestPoints tree(mesh.positions);
  const float reach = kShellReach * solid.size;
  const auto owner = [&](uint32_t vertex) { return priors[vertex].influences.all().front().joint; };
  for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    for (const uint32_t other : tree.nearest(mesh.positions[vertex], 6)) {
      const float gap = (mesh.positions[vertex] - mesh.positions[other]).norm() / reach;
      if (gap >= 1 || shells.of[vertex] == shells.of[other] ||
          !areAdjacent(skeleton, owner(vertex), owner(other)))
        continue;
      system.link(vertex, other, kShellConductance * (1 - gap) / (gap + 0.001f));
    }
  }
}

constexpr int kBatch = 8;  // joints a pass: Eigen solves one column at a time, re-reading the factor for each
using Heats = Eigen::Array<double, kBatch, 1>;
using Factor = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>;

// Rows are in the factor's order.
void solveInPlace(const Factor& factor, std::vector<Heats>& rows) {
  const Eigen::SparseMatrix<double>& lower = factor.matrixL().nestedExpression();
  const Eigen::VectorXd diagonal = factor.vectorD();
  for (int column = 0; column < lower.cols(); ++column) {
    const Heats known = rows[column];
    if ((known == 0).all()) continue;
    for (Eigen::SparseMatrix<double>::InnerIterator entry(lower, column); entry; ++entry)
      rows[entry.row()] -= entry.value() * known;
  }
  for (auto column = lower.cols() - 1; column >= 0; --column) {
    Heats sum = rows[column] / diagonal[column];
    for (Eigen::SparseMatrix<double>::InnerIterator entry(lower, column); entry; ++entry)
      sum -= entry.value() * rows[entry.row()];
    rows[column] = sum;
  }
}

}  // namespace

std::vector<Influences> diffuseHeat(const Solid& solid, const Skeleton& skeleton,
                                    const std::vector<Prior>& priors) {
  Conductances system(priors.size());
  std::vector<double> sources = linkSurface(solid.proxy, system);
  linkShells(solid, skeleton, priors, system);

  for (uint32_t vertex = 0; vertex < priors.size(); ++vertex) {
    const double blur = kBlurPerDistance * priors[vertex].distance + kLeastBlur * solid.size;
    system.ground(vertex, sources[vertex] /= blur * blur);
  }
  const Factor factor(std::move(system).matrix());
  const auto& rowOf = factor.permutationP().indices();

  std::vector<Influences> heated(priors.size());
  std::vector<Heats> rows;
  for (int first = 0; std::cmp_less(first, skeleton.size()); first += kBatch) {
    rows.assign(priors.size(), Heats::Zero());
    for (size_t vertex = 0; vertex < priors.size(); ++vertex) {
      for (const auto& [joint, amount] : priors[vertex].influences.all()) {
        if (joint >= first && joint < first + kBatch)
          rows[rowOf[vertex]][joint - first] = sources[vertex] * amount;
      }
    }
    solveInPlace(factor, rows);
    for (size_t vertex = 0; vertex < priors.size(); ++vertex) {
      for (int lane = 0; lane < kBatch; ++lane) {
        const auto heat = static_cast<float>(rows[rowOf[vertex]][lane]);
        if (heat > kLeastHeat) heated[vertex].offer(first + lane, heat);
      }
    }
  }

  for (size_t vertex = 0; vertex < priors.size(); ++vertex) {
    if (heated[vertex].all().empty()) heated[vertex] = priors[vertex].influences;
    heated[vertex].reshape(std::identity());
  }
  return heated;
}

}  // namespace marrow
