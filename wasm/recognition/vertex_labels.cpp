#include "recognition/vertex_labels.h"

#include <Eigen/SparseCore>

#include "geometry/measures.h"
#include "geometry/nearest.h"
#include "geometry/sampling.h"
#include "geometry/shells.h"

namespace marrow {
namespace {

constexpr size_t kAreaSamples = 3000;
constexpr int kDiffusionSteps = 12;
constexpr float kReach = 0.02f;         // of the body's size: how far labels diffuse over a smooth surface
constexpr float kCreaseAngle = 0.12f;   // radians across a concave edge, at which it conducts 1/e as well
constexpr float kLooseMajority = 0.6f;  // of a shell, for all of it to be a base or a prop
constexpr float kMinBase = 0.03f;       // of a shell, for any of it to be
constexpr float kMinRock = 0.2f;        // of a shell, that is base
constexpr float kMaxPebble = 0.2f;      // of the figure's area
constexpr float kMinHead = 0.005f;      // of a shell, for a body to be fused to it

using Edge = Eigen::Triplet<float>;  // its vertices, and its conductance

// Parts meet in concave creases (Hoffman and Richards 1984), so those conduct little.
std::vector<Edge> findEdges(const Solid& solid, std::span<const Vec3> normals) {
  const Mesh& mesh = solid.proxy.mesh;
  std::vector<Edge> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t side = 0; side < 3; ++side) {
      const uint32_t from = triangle[side];
      const uint32_t to = triangle[(side + 1) % 3];
      const Vec3 along = mesh.positions[to] - mesh.positions[from];
      const float concavity = concavityAlong(along, normals[from], normals[to]);
      const float steps = kReach * solid.size / std::max(along.norm(), 0.2f * kReach * solid.size);
      edges.emplace_back(from, to, 0.2f * steps * steps * std::exp(-concavity / kCreaseAngle));
    }
  }
  return edges;
}

// Screened diffusion by Jacobi steps: each vertex is drawn to its neighbours and to what it began with.
LabelTable diffuse(const LabelTable& start, std::span<const Edge> edges) {
  using Padded = Eigen::Array<float, (kSurfaceLabels + 3) / 4 * 4, 1>;  // whole SIMD registers
  Eigen::SparseMatrix<float> links(start.cols(), start.cols());
  links.setFromTriplets(edges.begin(), edges.end());
  links = links + Eigen::SparseMatrix<float>(links.transpose());
  std::vector<Padded> first(start.cols(), Padded::Zero());
  for (Eigen::Index vertex = 0; vertex < start.cols(); ++vertex)
    first[vertex].head<kSurfaceLabels>() = start.col(vertex);
  std::vector<Padded> now = first;
  std::vector<Padded> next = first;
  for (int step = 0; step < kDiffusionSteps; ++step, now.swap(next)) {
    for (Eigen::Index vertex = 0; vertex < start.cols(); ++vertex) {
      Padded sum = first[vertex];
      for (Eigen::SparseMatrix<float>::InnerIterator link(links, vertex); link; ++link)
        sum += link.value() * now[link.row()];
      next[vertex] = sum * (1 / sum.sum());
    }
  }
  LabelTable chances(kSurfaceLabels, start.cols());
  for (Eigen::Index vertex = 0; vertex < start.cols(); ++vertex)
    chances.col(vertex) = now[vertex].head<kSurfaceLabels>();
  return chances;
}

enum class Pebble : uint8_t { None, Shoe, Rock };

// Labels hardly tell a shoe from a rock. Of the small shells that may be base, a rock is sunk in the largest
// base, and a shoe reaches into the figure. `sums` has each shell's labels by area.
std::vector<Pebble> findPebbles(const Mesh& mesh, const Groups& shells, const LabelTable& sums) {
  constexpr int base = indexOf(SurfaceLabel::kBase);
  const auto shareOf = [&](Eigen::Index shell) { return sums(base, shell) / sums.col(shell).sum(); };
  std::vector<Box> bounds(shells.count);
  std::vector<Vec3> figure;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    bounds[shells.of[vertex]].extend(mesh.positions[vertex]);
    if (shareOf(shells.of[vertex]) < 0.5f) figure.push_back(mesh.positions[vertex]);
  }
  std::vector<Pebble> pebbles(shells.count);
  Eigen::Index ground = 0;
  sums.row(base).maxCoeff(&ground);
  if (figure.empty() || shareOf(ground) < kLooseMajority) return pebbles;
  const NearestPoints nearest(figure);
  const float largest = kMaxPebble * (sums.sum() - sums.row(base).sum());
  for (Eigen::Index shell = 0; shell < sums.cols(); ++shell) {
    if (shell == ground || shareOf(shell) < kMinRock || sums.col(shell).sum() > largest) continue;
    const Vec3 centre = bounds[shell].center();
    if (bounds[ground].contains(centre)) {
      pebbles[shell] = Pebble::Rock;
    } else if (bounds[shell].contains(figure[nearest.nearest(centre, 1)[0]])) {
      pebbles[shell] = Pebble::Shoe;
    }
  }
  return pebbles;
}

// A loose base or prop is whole, though a foot stands on it or a hand closes round it. A shell that is hardly
// any base is none, and where most of the base is loose, nor is a sole that touches it.
void settleShells(const Mesh& mesh, std::span<const float> areas, LabelTable& chances) {
  const Groups shells = findShells(mesh);
  LabelTable sums = LabelTable::Zero(kSurfaceLabels, shells.count);
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex)
    sums.col(shells.of[vertex]) += (areas[vertex] + 1e-6f) * chances.col(vertex);
  constexpr int base = indexOf(SurfaceLabel::kBase);
  const auto isLoose = [](const LabelChances& shell) {
    return shell[indexOf(SurfaceLabel::kHead)] <= kMinHead * shell.sum() &&
           std::max(shell[base], shell.tail<2>().sum()) > kLooseMajority * shell.sum();
  };
  const std::vector<Pebble> pebbles = findPebbles(mesh, shells, sums);
  float looseBase = 0;
  for (Eigen::Index shell = 0; shell < sums.cols(); ++shell)
    looseBase += isLoose(sums.col(shell)) ? sums(base, shell) : 0;
  const bool isBaseLoose = looseBase > kLooseMajority * sums.row(base).sum();
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex) {
    const LabelChances shell = sums.col(shells.of[vertex]) / sums.col(shells.of[vertex]).sum();
    const Pebble pebble = pebbles[shells.of[vertex]];
    if (pebble == Pebble::Rock) {
      chances.col(vertex) = LabelChances::Unit(base);
    } else if (isLoose(shell) && pebble != Pebble::Shoe) {
      chances.col(vertex) = shell;
    } else if (pebble == Pebble::Shoe || isBaseLoose || shell[base] < kMinBase) {
      chances(base, vertex) = 0;
    }
  }
}

}  // namespace

LabelTable proxyChances(const Solid& solid, const LabelField& field) {
  const Mesh& mesh = solid.proxy.mesh;
  const std::vector<Vec3> normals = vertexNormals(mesh);
  LabelTable chances(kSurfaceLabels, mesh.positions.size());
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex)
    chances.col(vertex) = field.at(mesh.positions[vertex], normals[vertex]);
  // The corners of a large triangle stand for all of it, whatever lies beside them.
  const SurfaceSamples samples = sampleSurface(mesh, kAreaSamples);
  for (size_t sample = 0; sample < samples.points.size(); ++sample) {
    const LabelChances found = field.at(samples.points[sample], samples.normals[sample]);
    for (const uint32_t corner : mesh.triangles[samples.faces[sample]]) chances.col(corner) += found / 3;
  }
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex)
    chances.col(vertex) /= chances.col(vertex).sum();
  chances = diffuse(chances, findEdges(solid, normals));
  settleShells(mesh, vertexAreas(mesh), chances);
  return chances;
}

std::vector<SurfaceLabel> labelProxy(const Solid& solid, const LabelField& field) {
  const LabelTable chances = proxyChances(solid, field);
  std::vector<SurfaceLabel> labels;
  labels.reserve(chances.cols());
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex) {
    int best = 0;
    chances.col(vertex).maxCoeff(&best);
    labels.push_back(static_cast<SurfaceLabel>(best));
  }
  return labels;
}

std::vector<float> LabelledMesh::chancesOf(std::initializer_list<SurfaceLabel> labels) const {
  std::vector<float> sums(chances.cols());
  for (Eigen::Index vertex = 0; vertex < chances.cols(); ++vertex) {
    for (const SurfaceLabel label : labels) sums[vertex] += chances(indexOf(label), vertex);
  }
  return sums;
}

}  // namespace marrow
