#include "video/viewpoint.h"

#include <ranges>

#include "pose/angles.h"
#include "solver/quadratic.h"
#include "video/outlines.h"

namespace marrow {
namespace {

constexpr float kUsualNearness = 0.3f;
constexpr float kMaxHalo = 2.5f;
constexpr int kThumbnail = 96;
constexpr size_t kRefined = 8;
constexpr float kGoodResidual = 0.7f;

struct Blob {
  float area = 0;
  Vec2 centre = Vec2::Zero();
};

template <class Visit>
void forEachSet(const Mask& mask, Visit visit) {
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y) != 0) visit(centreOf(x, y));
    }
  }
}

Blob blobOf(const Mask& mask) {
  Blob blob;
  forEachSet(mask, [&](const Vec2& pixel) { blob.centre += (pixel - blob.centre) / ++blob.area; });
  return blob;
}

class Search {
 public:
  Search(const ProxyRig& proxyRig, const VideoFrame& videoFrame)
      : proxyRig_(proxyRig),
        videoFrame_(videoFrame),
        foreground_(blobOf(videoFrame.mask)),
        raster_(videoFrame.mask.width, videoFrame.mask.height) {}

  // The best of the views with this up direction.
  Viewpoint around(const Eigen::Matrix3f& upright) {
    std::vector<Viewpoint> views;
    for (int yaw = 0; yaw < 360; yaw += 15) {
      for (const int pitch : {-20, -4, 10, 25, 42, 62})
        views.push_back(framedFrom(Camera::lookingFrom(yaw * kDegree, pitch * kDegree) * upright));
    }
    std::ranges::stable_sort(views, std::greater(), &Viewpoint::overlap);
    std::vector<Viewpoint> distinct;
    for (const Viewpoint& view : views) {
      const auto isNear = [&](const Viewpoint& other) {
        return other.camera.toward().dot(view.camera.toward()) > 0.94f;
      };
      if (distinct.size() < kRefined && std::ranges::none_of(distinct, isNear)) distinct.push_back(view);
    }
    for (Viewpoint& view : distinct) refine(view, {6, 4, 3, 3, 2, 2, 1.5f, 1.5f});
    std::ranges::stable_sort(distinct, {}, uncertaintyOf);
    distinct.resize(std::min<size_t>(distinct.size(), 3));
    for (Viewpoint& view : distinct) refine(view, {1.5f, 1.5f, 1, 1, 1, 1, 1, 1, 1, 1});
    return std::ranges::min(distinct, {}, uncertaintyOf);
  }

  // A symmetric body has nearly the same outline from behind and below as from in front and above.
  static float uncertaintyOf(const Viewpoint& view) {
    const Vec3 toward = view.camera.toward();
    return (view.miss + 0.1f) * (toward.z() < 0 ? 1.1f : 1) * (toward.y() < -0.05f ? 1.1f : 1);
  }

 private:
  // Scales and shifts the view to the foreground's area and centre.
  Viewpoint framedFrom(const Eigen::Matrix3f& axes) {
    Camera camera{axes, Vec2::Zero(), 0.6f * kThumbnail, kUsualNearness, Vec2::Constant(kThumbnail / 2.0f)};
    thumbnail_.draw(camera, proxyRig_.mesh.positions, proxyRig_.mesh.triangles);
    const Blob own = blobOf(thumbnail_.mask());
    const float zoom = std::sqrt(foreground_.area / std::max(own.area, 1.0f));
    float inside = 0;
    forEachSet(thumbnail_.mask(), [&](const Vec2& at) {
      inside += std::max(
          0.0f, 1 - videoFrame_.outside.near(foreground_.centre + zoom * (at - own.centre)) / (3 * zoom));
    });
    const Vec2 origin = foreground_.centre + zoom * (camera.centre - own.centre);
    camera.scale *= zoom;
    camera.centre = Vec2(videoFrame_.mask.width, videoFrame_.mask.height) / 2;
    camera.shift = (origin - camera.centre).cwiseProduct(Vec2(1, -1)) / camera.scale;
    return {.camera = camera, .overlap = inside / std::max(own.area, 1.0f)};
  }

  // Iterative closest points on the outlines, over a rotation, the shift, the scale's logarithm, nearness and
  // halo.
  void refine(Viewpoint& view, std::initializer_list<float> tolerances) {
    using Vector = Eigen::Matrix<float, 8, 1>;
    Camera& camera = view.camera;
    for (const float tolerance : tolerances) {
      raster_.draw(camera, proxyRig_.mesh.positions, proxyRig_.mesh.triangles);
      const Vector damping{300, 300, 300, 300, 300, 300, 30, 30};
      Eigen::Matrix<float, 8, 8> hessian = damping.asDiagonal();
      Vector force = Vector::Zero();
      force.tail<2>() = damping.tail<2>().cwiseProduct(Vec2(kUsualNearness - camera.nearness, -view.halo));
      Vec2 missed(0, 1e-6f);
      for (const auto& [point, target, outward, length] :
           pairOutlines(proxyRig_, rests_, camera, raster_, videoFrame_)) {
        const Vec3 seen = camera.view(rests_[point]);
        const float miss = outward.dot(target - seen.head<2>()) - view.halo;
        const float spread = outward.dot(seen.head<2>() - camera.centre);
        const float larger = camera.magnification(seen.z());
        Vector slope;
        slope << rests_[point].cross(camera.slope(rests_[point]).transpose() * outward),
            camera.scale * larger * outward.cwiseProduct(Vec2(1, -1)), spread, spread * larger * seen.z(), 1;
        const float weight = length / (1 + miss * miss / (tolerance * tolerance));
        hessian += weight * slope * slope.transpose();
        force += weight * miss * slope;
        missed += Vec2(std::min(std::abs(miss), 6.0f), 1);
      }
      view.miss = missed.y() > 1 ? missed.x() / missed.y() : 1e3f;
      const Vector step = Solver(hessian).solve(force);
      camera.axes *= fromRotationVector(step.head<3>()).matrix();
      camera.shift += step.segment<2>(3);
      camera.scale *= std::exp(std::clamp(step[5], -0.2f, 0.2f));
      camera.nearness = std::clamp(camera.nearness + step[6], 0.0f, 1.0f);
      view.halo = std::clamp(view.halo + step[7], -kMaxHalo, kMaxHalo);
    }
    view.overlap = overlapOf(raster_.mask(), videoFrame_.mask);
  }

  const ProxyRig& proxyRig_;
  const VideoFrame& videoFrame_;
  Blob foreground_;
  std::vector<Vec3> rests_ =
      posePoints(proxyRig_.points, bonesOf(proxyRig_.skeleton, bindPose(proxyRig_.skeleton)));
  Raster thumbnail_{kThumbnail, kThumbnail};
  Raster raster_;
};

}  // namespace

Viewpoint findViewpoint(const ProxyRig& proxyRig, const VideoFrame& videoFrame) {
  Search search(proxyRig, videoFrame);
  Viewpoint best = search.around(Eigen::Matrix3f::Identity());
  // The body's up may be wrong, so other directions are tried.
  for (const Vec3& rotation :
       {Vec3(90, 0, 0), Vec3(-90, 0, 0), Vec3(0, 0, 90), Vec3(0, 0, -90), Vec3(180, 0, 0)}) {
    if (best.miss < kGoodResidual) break;
    const Viewpoint other = search.around(fromRotationVector(kDegree * rotation).matrix());
    if (other.miss < 0.7f * best.miss) best = other;
  }
  return best;
}

}  // namespace marrow
