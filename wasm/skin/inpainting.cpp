#include "skin/inpainting.h"

#include <Eigen/SparseCholesky>
#include <set>

#include "geometry/measures.h"
#include "geometry/weld.h"
#include "skin/topology.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kSameWay = 0.866f;   // the cosine of 30 degrees
constexpr float kOnSurface = 0.08f;  // of the reach: so near, the normals do not matter
// Beside one for each edge.
constexpr float kHeld = 100;
constexpr float kDrawn = 1e-3f;

bool isMatch(const SurfacePoint& match, float reach) {
  return match.gap < (match.facing > kSameWay ? reach : kOnSurface * reach);
}

// Minimises the differences along edges, and from `wanted` by each vertex's `firmness`.
std::vector<Influences> diffuse(const Topology& topology, std::span<const Influences> wanted,
                                std::span<const float> firmness) {
  const auto count = static_cast<int>(wanted.size());
  std::vector<Eigen::Triplet<double>> terms;
  std::set<int> joints;
  for (int vertex = 0; vertex < count; ++vertex) {
    terms.emplace_back(vertex, vertex,
                       firmness[vertex] + static_cast<double>(topology.neighbours[vertex].size()));
    for (const uint32_t other : topology.neighbours[vertex]) terms.emplace_back(vertex, other, -1);
    for (const Influence& influence : wanted[vertex].all()) joints.insert(influence.joint);
  }
  Eigen::SparseMatrix<double> system(count, count);
  system.setFromTriplets(terms.begin(), terms.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(system);
  std::vector<Influences> solved(count);
  Eigen::VectorXd pulls(count);
  for (const int joint : joints) {
    for (int vertex = 0; vertex < count; ++vertex)
      pulls[vertex] = firmness[vertex] * wanted[vertex].on(joint);
    const Eigen::VectorXd amounts = solver.solve(pulls);
    for (int vertex = 0; vertex < count; ++vertex)
      solved[vertex].offer(joint, static_cast<float>(amounts[vertex]));
  }
  for (Influences& each : solved) each.normalise();
  return solved;
}

}  // namespace

// Vertices at one place get one answer, or the surface would crack along its UV seams.
std::vector<SurfacePoint> matchSurface(const Mesh& mesh, const Mesh& source) {
  const SurfaceFinder finder(source);
  const Groups points = groupByCell(mesh.positions, kWeldShare * std::sqrt(surfaceArea(source)));
  const Mesh welded = mergeVertices(mesh, points);
  const std::vector<Vec3> normals = vertexNormals(welded);
  std::vector<SurfacePoint> atPoints;
  atPoints.reserve(normals.size());
  for (size_t point = 0; point < normals.size(); ++point)
    atPoints.push_back(finder.nearest(welded.positions[point], normals[point]));
  std::vector<SurfacePoint> matches;
  matches.reserve(mesh.positions.size());
  for (const uint32_t point : points.of) matches.push_back(atPoints[point]);
  return matches;
}

Weights copyWeights(std::span<const SurfacePoint> matches, const Mesh& source, const Weights& weights,
                    int influences) {
  Weights copied{influences, {}, {}};
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < matches.size(); ++vertex) {
    for (int corner = 0; corner < 3; ++corner) {
      const float share = matches[vertex].shares[corner];
      mean.add(influencesOf(weights, source.triangles[matches[vertex].face][corner]),
               share < 1e-4f ? 0 : share);
    }
    setInfluences(copied, vertex, mean.take());
  }
  return copied;
}

Weights inpaintWeights(const Mesh& mesh, const Solid& solid, std::span<const SurfacePoint> matches,
                       float reach, Weights copied) {
  if (std::ranges::all_of(matches, [&](const SurfacePoint& match) { return isMatch(match, reach); }))
    return copied;
  const Proxy& proxy = solid.proxy;
  std::vector<float> firmness(proxy.mesh.positions.size(), kDrawn);
  for (size_t vertex = 0; vertex < matches.size(); ++vertex) {
    if (isMatch(matches[vertex], reach)) firmness[proxy.vertexOf[vertex]] = kHeld;
  }
  const Topology topology = findTopology(solid);
  const Weights filled = transferWeights(
      mesh, proxy, topology, diffuse(topology, gatherWeights(proxy, copied), firmness), copied.influences);
  for (size_t vertex = 0; vertex < matches.size(); ++vertex) {
    if (!isMatch(matches[vertex], reach)) setInfluences(copied, vertex, influencesOf(filled, vertex));
  }
  return copied;
}

}  // namespace marrow
