#include "skin/bone_heat.h"

#include <Eigen/SparseCholesky>
#include <utility>

namespace marrow {
namespace {

// Heat spreads about this far: a share of the distance to the bone, plus a share of the body's size.
constexpr float kBlurPerDistance = 0.5f;
constexpr float kMinBlur = 0.005f;
constexpr float kMinHeat = 0.0002f;
constexpr float kMinConductance = 0.02f;
constexpr float kMaxConductance = 100;     // a sliver's cotangent would swamp the rest of the system
constexpr float kShellConductance = 0.1f;  // across half the widest gap of a contact

class Conductances {
 public:
  explicit Conductances(std::span<const int> rows) : rows_(rows), diagonal_(rows.size()) {}

  void link(uint32_t a, uint32_t b, double conductance) {
    if (a == b) return;
    entries_.emplace_back(std::min(rows_[a], rows_[b]), std::max(rows_[a], rows_[b]), -conductance);
    ground(a, conductance);
    ground(b, conductance);
  }

  void ground(uint32_t vertex, double conductance) { diagonal_[rows_[vertex]] += conductance; }

  // The upper triangle, which Eigen factorises without a copy.
  Eigen::SparseMatrix<double> matrix() && {
    const auto count = static_cast<int>(diagonal_.size());
    for (int row = 0; row < count; ++row) entries_.emplace_back(row, row, diagonal_[row]);
    Eigen::SparseMatrix<double> matrix(count, count);
    matrix.setFromTriplets(entries_.begin(), entries_.end());
    return matrix;
  }

 private:
  std::span<const int> rows_;  // by vertex
  std::vector<Eigen::Triplet<double>> entries_;
  std::vector<double> diagonal_;
};

// Cotangent weights, kept positive so that heat stays between zero and one on any triangles.
void linkSurface(const Mesh& mesh, const Conducts& conducts, Conductances& system) {
  for (const Triangle& triangle : mesh.triangles) {
    const float area = areaVector(mesh, triangle).norm();
    for (size_t corner = 0; corner < 3; ++corner) {
      const uint32_t from = triangle[(corner + 1) % 3];
      const uint32_t to = triangle[(corner + 2) % 3];
      if (!conducts(from, to)) continue;
      const Vec3& apex = mesh.positions[triangle[corner]];
      const float halfCotangent =
          area > 0 ? (mesh.positions[from] - apex).dot(mesh.positions[to] - apex) / (4 * area) : 0;
      system.link(from, to, std::clamp(halfCotangent, kMinConductance, kMaxConductance));
    }
  }
}

// Shells that touch conduct too, or a soup would crack, unless they belong to unrelated bones.
void linkShells(const Topology& topology, const JointTree& tree, const std::vector<HeatSource>& sources,
                Conductances& system) {
  const auto owner = [&](uint32_t vertex) { return sources[vertex].influences.strongest().joint; };
  for (const auto& [from, to, gap] : topology.contacts) {
    if (tree.hops(owner(from), owner(to)) <= 1)
      system.link(from, to, kShellConductance * (1 - gap) / (gap + 0.001f));
  }
}

constexpr int kBatch =
    16;  // joints a pass: Eigen solves one column at a time, re-reading the factor for each
using Heats = Eigen::Array<float, kBatch, 1>;

// The system is an M-matrix, so substitution only ever adds and floats are enough for it. Heat fades fast,
// and so do the factor's entries.
class Solver {
 public:
  explicit Solver(const Eigen::SparseMatrix<double>& matrix) {
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper, Eigen::NaturalOrdering<int>>
        factor(matrix);
    diagonal_ = factor.vectorD().cast<float>();
    lower_ = factor.matrixL().nestedExpression().cast<float>().pruned(1, kLeastEntry);
  }

  void solveInPlace(std::vector<Heats>& rows) const {
    for (int column = 0; column < lower_.cols(); ++column) {
      const Heats known = rows[column];
      if (known.maxCoeff() == 0) continue;
      const Heats lifted = known + kAboveDenormals;
      for (Eigen::SparseMatrix<float>::InnerIterator entry(lower_, column); entry; ++entry)
        rows[entry.row()] -= entry.value() * lifted;
    }
    for (auto column = lower_.cols() - 1; column >= 0; --column) {
      Heats sum = rows[column] / diagonal_[column] + kAboveDenormals;
      for (Eigen::SparseMatrix<float>::InnerIterator entry(lower_, column); entry; ++entry)
        sum -= entry.value() * rows[entry.row()];
      rows[column] = sum;
    }
  }

 private:
  static constexpr float kLeastEntry = 1e-6f;
  static constexpr float kAboveDenormals = 1e-25f;  // which are slow

  Eigen::VectorXf diagonal_;
  Eigen::SparseMatrix<float> lower_;
};

// Of the joints from `first` on.
void offerHeats(const Heats& heats, int first, Influences& influences) {
  if (heats.maxCoeff() <= kMinHeat) return;
  for (int lane = 0; lane < kBatch; ++lane) {
    if (heats[lane] > kMinHeat) influences.offer(first + lane, heats[lane]);
  }
}

}  // namespace

std::vector<Influences> diffuse(const Mesh& mesh, const Topology& topology, const JointTree& tree,
                                const std::vector<HeatSource>& sources, const Conducts& conducts) {
  Conductances system(topology.rows);
  linkSurface(mesh, conducts, system);
  linkShells(topology, tree, sources, system);

  std::vector<double> strengths;
  for (uint32_t vertex = 0; vertex < sources.size(); ++vertex) {
    const double blur = sources[vertex].blur;
    system.ground(vertex, strengths.emplace_back(topology.areas[vertex] / (blur * blur)));
  }
  const Solver solver(std::move(system).matrix());

  std::vector<Influences> heated(sources.size());
  std::vector<Heats> rows;
  for (int first = 0; first < tree.size(); first += kBatch) {
    rows.assign(sources.size(), Heats::Zero());
    for (size_t vertex = 0; vertex < sources.size(); ++vertex) {
      for (const auto& [joint, amount] : sources[vertex].influences.all()) {
        if (joint >= first && joint < first + kBatch)
          rows[topology.rows[vertex]][joint - first] = static_cast<float>(strengths[vertex] * amount);
      }
    }
    solver.solveInPlace(rows);
    for (size_t vertex = 0; vertex < sources.size(); ++vertex)
      offerHeats(rows[topology.rows[vertex]], first, heated[vertex]);
  }

  for (size_t vertex = 0; vertex < sources.size(); ++vertex) {
    if (heated[vertex].all().empty()) heated[vertex] = sources[vertex].influences;
    heated[vertex].normalise();
  }
  return heated;
}

std::vector<Influences> boneHeat(const Solid& solid, const Topology& topology, const JointTree& tree,
                                 const std::vector<Prior>& priors) {
  std::vector<HeatSource> sources;
  sources.reserve(priors.size());
  for (const Prior& prior : priors)
    sources.push_back({prior.influences, kBlurPerDistance * prior.distance + kMinBlur * solid.size});
  return diffuse(solid.proxy.mesh, topology, tree, sources, [](uint32_t, uint32_t) { return true; });
}

}  // namespace marrow
