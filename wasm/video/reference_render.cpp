#include "video/reference_render.h"

#include "geometry/weld.h"
#include "pose/angles.h"
#include "video/raster.h"

namespace marrow {
namespace {

constexpr float kNearness = 0.3f;
constexpr float kFill = 0.66f;  // of the picture's side
constexpr int kSketch = 192;
constexpr int kLayers = 6;        // of cut-out surfaces that a pixel may see through
constexpr float kCrease = 0.75f;  // the cosine of the sharpest edge that is shaded as smooth

Camera frameBody(const ProxyRig& proxyRig, const Eigen::Matrix3f& axes, int side) {
  Camera camera{axes, Vec2::Zero(), 1, kNearness, Vec2::Zero()};
  Eigen::AlignedBox2f bounds;
  for (const Vec3& position : proxyRig.mesh.positions) bounds.extend(camera.project(position));
  camera.shift = bounds.center().cwiseProduct(Vec2(-1, 1));
  camera.scale = kFill * static_cast<float>(side) / bounds.sizes().maxCoeff();
  camera.centre = Vec2::Constant(static_cast<float>(side) / 2);
  return camera;
}

// A joint shows when the skin in front of it is its own or its parent's. It counts less as its bone points
// at the camera, and the joints of a finger less than those of a limb.
float scoreView(const ProxyRig& proxyRig, const Eigen::Matrix3f& axes, Raster& raster) {
  const Camera camera = frameBody(proxyRig, axes, kSketch);
  raster.draw(camera, proxyRig.mesh.positions, proxyRig.mesh.triangles);
  float score = 0;
  for (int joint = 0; joint < std::ssize(proxyRig.skeleton); ++joint) {
    const int parent = proxyRig.skeleton[joint].parent;
    const Vec2 position = camera.project(proxyRig.skeleton[joint].position);
    const int face = raster.faces().near(position);
    if (parent < 0) continue;
    const int owner =
        face < 0 ? joint : proxyRig.points[proxyRig.pointOn(face, raster.cornersAt(face, position))].owner();
    const Vec3 bone = proxyRig.skeleton[joint].position - proxyRig.skeleton[parent].position;
    if (owner == joint || owner == parent) score += std::min((axes * bone).head<2>().norm(), 0.1f);
  }
  return score;
}

// Only views from the front, which resolves the front-back ambiguity of a silhouette. Limbs swing forward and
// back, so a three-quarter view is preferred.
Eigen::Matrix3f chooseView(const ProxyRig& proxyRig) {
  Raster raster(kSketch, kSketch);
  std::pair<float, Eigen::Matrix3f> best{-1, Eigen::Matrix3f::Identity()};
  for (const int pitch : {10, 25, 45}) {
    for (const int yaw : {40, -40, 55, -55, 25, -25, 70, -70, 85, -85, 0}) {
      const Eigen::Matrix3f axes = Camera::lookingFrom(yaw * kDegree, pitch * kDegree);
      const float liking = (1 + 0.2f * std::abs(std::sin(2 * yaw * kDegree))) * (1 - 0.3f * pitch * kDegree);
      if (const float score = liking * scoreView(proxyRig, axes, raster); score > best.first)
        best = {score, axes};
    }
  }
  return best.second;
}

class Renderer {
 public:
  Renderer(Mesh canonicalMesh, const MeshMaterials& materials, const std::map<int, Image<Colour>>& textures)
      : mesh_(std::move(canonicalMesh)),
        materials_(materials),
        textures_(textures),
        welds_(groupByCell(mesh_.positions, 1e-5f)),
        normals_(welds_.count, Vec3::Zero()) {
    for (const Triangle& triangle : mesh_.triangles) {
      const Vec3 area = areaVector(mesh_, triangle);
      for (const uint32_t corner : triangle) {
        Vec3& sum = normals_[welds_.of[corner]];
        sum += sum.dot(area) < 0 ? Vec3(-area) : area;
      }
    }
  }

  // Transparent outside the body.
  [[nodiscard]] Image<Colour> paint(const Camera& camera, int side) const {
    Raster raster(side, side);
    Image<Colour> image(side, side, Colour::Zero());
    raster.draw(camera, mesh_.positions, mesh_.triangles);
    for (int layer = 0, holes = 1; layer < kLayers && holes > 0; ++layer) {
      if (layer > 0) raster.peel();
      holes = 0;
      for (int pixel = 0; pixel < side * side; ++pixel) {
        const int face = raster.faces().pixels[pixel];
        if (face < 0 || image.pixels[pixel].w() > 0) continue;
        image.pixels[pixel] =
            shade(camera, face, raster.cornersAt(face, centreOf(pixel % side, pixel / side)));
        holes += image.pixels[pixel].w() > 0 ? 0 : 1;
      }
    }
    return image;
  }

 private:
  [[nodiscard]] Colour shade(const Camera& camera, int face, const Vec3& corners) const {
    const Triangle& triangle = mesh_.triangles[face];
    const BaseMaterial& baseMaterial = materials_.baseMaterials[materials_.materialOf[face]];
    Vec3 flat = areaVector(mesh_, triangle).normalized();
    if (flat.dot(camera.toward()) < 0) flat = -flat;
    Vec3 normal = Vec3::Zero();
    Vec2 uv = Vec2::Zero();
    Colour colour = Colour::Zero();
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 smooth = normals_[welds_.of[triangle[corner]]].normalized();
      const float along = smooth.dot(flat);
      normal +=
          corners[corner] * (std::abs(along) > kCrease ? Vec3(std::copysign(1.0f, along) * smooth) : flat);
      uv += corners[corner] * materials_.uvs[triangle[corner]];
      colour += corners[corner] * materials_.tints[triangle[corner]].cwiseProduct(baseMaterial.factor);
    }
    if (const auto found = textures_.find(baseMaterial.picture); found != textures_.end()) {
      const Image<Colour>& texture = found->second;
      const Vec2 wrapped = uv.array() - uv.array().floor();
      const Colour texel = blendAt(texture, wrapped.cwiseProduct(Vec2(texture.width, texture.height))).value;
      colour.head<3>().array() *= (texel.head<3>() / std::max(texel.w(), 1e-4f)).array().pow(kGamma);
      colour.w() *= texel.w();
    }
    if (colour.w() < baseMaterial.cutoff) return Colour::Zero();
    const Vec3 facing = camera.axes * normal.normalized();
    const float light =
        0.2f + 0.15f * facing.z() + 0.65f * std::max(0.0f, facing.dot(Vec3(-0.42f, 0.6f, 0.68f)));
    return (light * colour.head<3>()).cwiseMax(0).array().pow(1 / kGamma).matrix().homogeneous();
  }

  Mesh mesh_;
  const MeshMaterials& materials_;
  const std::map<int, Image<Colour>>& textures_;
  Groups welds_;
  std::vector<Vec3> normals_;  // by weld
};

// The background colour that is least like the body's, lit or shaded.
Colour chooseBackground(const Image<Colour>& body) {
  const std::array<Colour, 3> choices{Colour(0.55f, 0.75f, 0.95f, 1), Colour(0.55f, 0.9f, 0.6f, 1),
                                      Colour(0.95f, 0.62f, 0.88f, 1)};
  return std::ranges::min(choices, {}, [&](const Colour& behind) {
    const Vec3 hue = behind.head<3>().normalized();
    return std::ranges::count_if(body.pixels, [&](const Colour& colour) {
      return colour.w() == 1 && colour.head<3>().norm() > 0.5f && colour.head<3>().cross(hue).norm() < 0.12f;
    });
  });
}

}  // namespace

Image<Colour> renderReference(const Mesh& mesh, const MeshMaterials& materials,
                              const std::map<int, Image<Colour>>& textures, const ProxyRig& proxyRig,
                              int side) {
  const Camera camera = frameBody(proxyRig, chooseView(proxyRig), 2 * side);
  Image<Colour> image =
      halved(Renderer(proxyRig.canonical.enter(mesh), materials, textures).paint(camera, 2 * side));
  const Colour background = chooseBackground(image);
  for (Colour& colour : image.pixels) colour += (1 - colour.w()) * background;
  return image;
}

}  // namespace marrow
