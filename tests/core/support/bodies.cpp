#include "support/bodies.h"

#include <numbers>

#include "volume/solid.h"

namespace marrow::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

void addLimb(Mesh& mesh, const LimbJoints& joints, float side, float radius, int sides = 12) {
  const auto place = [&](const Vec3& point) { return side > 0 ? point : reflected(point); };
  addCapsule(mesh, {place(joints.root), place(joints.middle)}, radius, sides);
  addCapsule(mesh, {place(joints.middle), place(joints.last)}, 0.8f * radius, sides);
  addCapsule(mesh, {place(joints.last), place(joints.tip)}, 0.65f * radius, sides);
}

}  // namespace

void addCapsule(Mesh& mesh, const Segment& axis, float radius, int sides) {
  const Vec3 along = axis.length() > 0 ? (axis.to - axis.from).normalized() : Vec3::UnitY();
  const Vec3 u = along.unitOrthogonal();
  const Vec3 v = along.cross(u);
  const int cap = sides / 4;
  const int shaft = 1 + static_cast<int>(axis.length() / radius * static_cast<float>(sides) / 6);
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (int ring = -cap; ring <= shaft + cap; ++ring) {
    const int onShaft = std::clamp(ring, 0, shaft);
    const float latitude = kPi / 2 * static_cast<float>(ring - onShaft) / static_cast<float>(cap);
    const Vec3 centre = axis.at(static_cast<float>(onShaft) / static_cast<float>(shaft)) +
                        radius * std::sin(latitude) * along;
    for (int side = 0; side < sides; ++side) {
      const float angle = 2 * kPi * static_cast<float>(side) / static_cast<float>(sides);
      mesh.positions.emplace_back(centre +
                                  radius * std::cos(latitude) * (std::cos(angle) * u + std::sin(angle) * v));
      if (ring == -cap) continue;
      const uint32_t here = first + (ring + cap) * sides + side;
      const uint32_t next = here - side + (side + 1) % sides;
      mesh.triangles.push_back({here - sides, next - sides, next});
      mesh.triangles.push_back({here - sides, next, here});
    }
  }
}

void addBox(Mesh& mesh, const Vec3& centre, const Vec3& sizes) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const Box box(centre - sizes / 2, centre + sizes / 2);
  for (int corner = 0; corner < 8; ++corner)
    mesh.positions.push_back(box.corner(static_cast<Box::CornerType>(corner)));
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const uint32_t u = 1U << ((axis + 1) % 3);
    const uint32_t v = 1U << ((axis + 2) % 3);
    const uint32_t far = first + (1U << axis);
    mesh.triangles.insert(mesh.triangles.end(), {{first, first + v, first + u + v},
                                                 {first, first + u + v, first + u},
                                                 {far, far + u, far + u + v},
                                                 {far, far + u + v, far + v}});
  }
}

LimbJoints outstretchedArm() {
  return {{0.19f, 1.42f, 0}, {0.47f, 1.42f, -0.02f}, {0.73f, 1.42f, 0}, {0.87f, 1.42f, 0}};
}

LimbJoints standingLeg() {
  return {{0.1f, 0.92f, 0}, {0.12f, 0.5f, 0.03f}, {0.13f, 0.06f, 0}, {0.13f, 0.05f, 0.17f}};
}

Mesh person(const LimbJoints& leftArm, const LimbJoints& rightArm, int sides) {
  Mesh mesh;
  addCapsule(mesh, {{0, 0.98f, 0}, {0, 1.36f, 0}}, 0.135f, sides);
  addCapsule(mesh, {{-0.19f, 1.42f, 0}, {0.19f, 1.42f, 0}}, 0.06f, sides);
  addCapsule(mesh, {{0, 1.45f, 0}, {0, 1.6f, 0}}, 0.05f, sides);
  addCapsule(mesh, {{0, 1.66f, 0.01f}, {0, 1.7f, 0.01f}}, 0.1f, sides);
  addLimb(mesh, leftArm, 1, 0.05f, sides);
  addLimb(mesh, rightArm, -1, 0.05f, sides);
  for (const float side : {1.0f, -1.0f}) addLimb(mesh, standingLeg(), side, 0.075f, sides);
  return mesh;
}

Mesh dog() {
  Mesh mesh;
  addCapsule(mesh, {{0, 0.55f, -0.3f}, {0, 0.55f, 0.3f}}, 0.14f);
  addCapsule(mesh, {{0, 0.6f, 0.35f}, {0, 0.78f, 0.52f}}, 0.065f);
  addCapsule(mesh, {{0, 0.82f, 0.57f}, {0, 0.81f, 0.66f}}, 0.1f);
  addCapsule(mesh, {{0, 0.6f, -0.4f}, {0, 0.68f, -0.85f}}, 0.03f);
  for (const float side : {1.0f, -1.0f}) {
    for (const float z : {0.3f, -0.3f}) {
      addLimb(mesh,
              {{0.1f, 0.5f, z}, {0.11f, 0.27f, z - 0.03f}, {0.11f, 0.04f, z}, {0.11f, 0.03f, z + 0.07f}},
              side, 0.045f);
    }
  }
  return mesh;
}

Mesh spider() {
  Mesh mesh;
  addCapsule(mesh, {{0, 0.3f, -0.3f}, {0, 0.3f, 0.25f}}, 0.12f);
  for (const float side : {1.0f, -1.0f}) {
    for (const float z : {-0.13f, -0.02f, 0.09f, 0.2f}) {
      addLimb(mesh, {{0.1f, 0.3f, z}, {0.4f, 0.45f, 2 * z}, {0.65f, 0.25f, 3 * z}, {0.72f, 0, 3.3f * z}},
              side, 0.025f);
    }
  }
  return mesh;
}

Mesh snake() {
  Mesh mesh;
  const auto at = [](int step) {
    return Vec3(0.2f * std::sin(0.3f * static_cast<float>(step)), 0, 0.05f * static_cast<float>(step));
  };
  for (int step = 0; step < 40; ++step)
    addCapsule(mesh, {at(step), at(step + 1)}, 0.02f + 0.0008f * static_cast<float>(step));
  return mesh;
}

// The wings are single sheets with no thickness.
Mesh bat() {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, -0.25f}, {0, 0, 0.3f}}, 0.09f);
  for (const float side : {1.0f, -1.0f}) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (uint32_t rib = 0; rib <= 20; ++rib) {
      const float x = 0.045f * static_cast<float>(rib);
      mesh.positions.emplace_back(side * x, 0.2f * x, 0.2f);
      mesh.positions.emplace_back(side * x, 0.2f * x, -0.2f + 0.35f * x);
      const uint32_t at = first + 2 * rib;
      if (rib > 0) mesh.triangles.insert(mesh.triangles.end(), {{at - 2, at - 1, at}, {at - 1, at + 1, at}});
    }
  }
  return mesh;
}

Mesh randomSoup(std::mt19937& random) {
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto point = [&] { return Vec3{unit(random), unit(random), unit(random)}; };
  const Vec3 squash = point().array().cube();
  const uint32_t triangles = 1 + random() % 30;
  Mesh mesh;
  for (uint32_t index = 0; index < triangles; ++index) {
    const Vec3 centre = point().cwiseProduct(squash);
    const float spread = 0.3f * unit(random);
    for (int corner = 0; corner < 3; ++corner) mesh.positions.emplace_back(centre + spread * point());
    mesh.triangles.push_back({3 * index, 3 * index + 1, 3 * index + 2});
    const auto earlier = static_cast<uint32_t>(random() % mesh.positions.size());
    if (index % 4 == 3) mesh.triangles.push_back({3 * index, earlier, earlier});
  }
  return mesh;
}

Mesh transformed(Mesh mesh, const Eigen::Affine3f& by) {
  for (Vec3& position : mesh.positions) position = by * position;
  return mesh;
}

Mesh unwelded(const Mesh& mesh) {
  Mesh soup;
  for (const Triangle& triangle : mesh.triangles) {
    const auto first = static_cast<uint32_t>(soup.positions.size());
    for (const uint32_t corner : triangle) soup.positions.push_back(mesh.positions[corner]);
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup;
}

}  // namespace marrow::test
