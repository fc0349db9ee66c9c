#include <doctest/doctest.h>

#include "recognition/figure.h"
#include "recognition/vertex_labels.h"
#include "support/bodies.h"
#include "support/inference.h"

namespace marrow::test {
namespace {

DirectionScore towards(const Vec3& direction, float sureness = 20) {
  return {sureness * direction, Eigen::Matrix3f::Zero()};
}

// Labels each point of the view by `labelOf`, and is sure that up and front are the view's own.
RunNetwork surfaceNetwork(const std::function<SurfaceLabel(const Vec3& point, const Box& bounds)>& labelOf,
                          int& runs) {
  return [labelOf, &runs](const std::string& /*model*/, const Tensors& inputs) {
    ++runs;
    const std::vector<float>& values = inputs.at("patches").values;
    Box bounds;
    for (size_t first = 0; first < values.size(); first += 6) bounds.extend(Vec3(&values[first]));
    Tensors outputs{{"kinds", {{1, kBodyClasses}, {1, 0, 0, 0, 0, 0, 0}}},
                    {"axes", {{1, 2, 3, 3}, {0, 20, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 0, 0, 0, 0, 0, 0}}}};
    std::vector<float>& labels = outputs["labels"].values;
    labels.resize(values.size() / 6 * kSurfaceLabels);
    for (size_t point = 0; point < values.size() / 6; ++point)
      labels[point * kSurfaceLabels + indexOf(labelOf(Vec3(&values[6 * point]), bounds))] = 1;
    return outputs;
  };
}

std::shared_ptr<Recogniser> recogniserOf(const Mesh& mesh) {
  return std::make_shared<Recogniser>(std::make_shared<Solid>(buildSolid(mesh, {.voxels = 12000})));
}

}  // namespace

TEST_CASE(
    "an orientation obeys known axes, keeps a clear turn, and falls back on glTF's and Blender's axes") {
  CHECK(rankOrientations({}, {}, {})[0].frame.isIdentity());
  CHECK(rankOrientations(towards(Vec3::UnitZ()), {}, {})[0].frame.col(2) == -Vec3::UnitY());

  const DirectionScore up = towards(Vec3::UnitY());
  const Vec3 askew = Vec3(1, 0, 1).normalized();
  CHECK(rankOrientations(up, towards(askew), {})[0].frame.col(2).isApprox(askew, 1e-4f));
  CHECK(rankOrientations(up, towards(Vec3(0.2f, 0, 1).normalized()), {})[0].frame.isIdentity());

  const Eigen::Matrix3f told = rankOrientations(up, towards(Vec3::UnitZ()), {Vec3::UnitZ(), {}})[0].frame;
  CHECK(told.col(1) == Vec3::UnitZ());
  CHECK(told.determinant() == doctest::Approx(1));
  CHECK(rankOrientations(up, {}, {{}, Vec3::UnitY()})[0].frame.col(1).y() == 0);
}

TEST_CASE("a front that could be either way along a line gives both orientations") {
  const DirectionScore alongX{0.5f * Vec3::UnitX(), 20 * Vec3::UnitX() * Vec3::UnitX().transpose()};
  const std::vector<Orientation> ranked = rankOrientations(towards(Vec3::UnitY()), alongX, {});
  REQUIRE(ranked.size() == 2);
  CHECK(ranked[0].frame.col(2) == Vec3::UnitX());
  CHECK(ranked[1].frame.col(2) == -Vec3::UnitX());
  CHECK(ranked[0].chance / ranked[1].chance == doctest::Approx(std::exp(1.0f)));
}

TEST_CASE("a clear body takes one run of the network, and its labels reach the vertices") {
  const Mesh mesh = person();
  const std::shared_ptr<Recogniser> whole = recogniserOf(mesh);
  int runs = 0;
  const RunNetwork run = surfaceNetwork(
      [](const Vec3& point, const Box& bounds) {
        return point.x() > 0.5f * bounds.max().x() ? SurfaceLabel::kLeftArm : SurfaceLabel::kTrunk;
      },
      runs);
  const auto hypotheses =
      complete(run, [&](Inference& inference) { return whole->hypotheses({}, inference); });
  REQUIRE(hypotheses.size() == 1);
  const Figure figure = complete(run, [&](Inference& inference) {
    return findFigure(mesh, whole, viewFor(hypotheses[0].frame), true, inference);
  });
  CHECK(runs == 1);
  CHECK(figure.isBase.empty());

  const std::vector<SurfaceLabel> labels = labelProxy(figure.solid(), figure.field());
  const float reach = outstretchedArm().tip.x();
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const float x = mesh.positions[vertex].x();
    if (std::abs(x - 0.5f * reach) < 0.2f * reach) continue;
    REQUIRE((labels[figure.solid().proxy.vertexOf[vertex]] == SurfaceLabel::kLeftArm) == (x > 0.5f * reach));
  }
  CHECK(mirrored(figure.labels).row(indexOf(SurfaceLabel::kRightArm)) ==
        figure.labels.row(indexOf(SurfaceLabel::kLeftArm)));
}

TEST_CASE("a floor of two triangles is set aside whole, and the feet on it are not") {
  Mesh mesh = person();
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const float floor = std::ranges::min(mesh.positions, {}, [](const Vec3& at) { return at.y(); }).y();
  for (const auto [x, z] : {std::pair(-2, -2), {-2, 2}, {2, 2}, {2, -2}})
    mesh.positions.emplace_back(x, floor, z);
  mesh.triangles.insert(mesh.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  int runs = 0;
  const RunNetwork run = surfaceNetwork(
      [](const Vec3& point, const Box& bounds) {
        const bool hasFloor = bounds.sizes().z() > bounds.sizes().y();
        return hasFloor && point.y() < bounds.min().y() + 0.03f ? SurfaceLabel::kBase : SurfaceLabel::kHead;
      },
      runs);
  const Figure figure = complete(run, [&](Inference& inference) {
    return findFigure(mesh, recogniserOf(mesh), Eigen::Matrix3f::Identity(), true, inference);
  });
  CHECK(runs == 2);
  REQUIRE(figure.isBase.size() == mesh.positions.size());
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    REQUIRE(figure.isBase[vertex] == (vertex >= first));
  CHECK(figure.withoutBase.triangles == person().triangles);
  CHECK(figure.solid().proxy.frame.unit * figure.solid().size < 2.5f);
}

}  // namespace marrow::test
