#pragma once

#include "solver/camera.h"
#include "solver/evidence.h"
#include "solver/video_frame.h"

// The loss terms of a fit, each for one surface point. A residual counts as its square up to about
// `tolerance`, and much less beyond (the Cauchy loss), so that occlusions and mismatches do not drag the body
// along.
namespace marrow {

// The residual is the distance from `target` in the image, along the directions that `certainty` has. Flow
// and tracks are certain where they have texture, and an outline only across itself.
Loss reprojectionLoss(const Camera& camera, const Vec3& point, const Vec2& target,
                      const Eigen::Matrix2f& certainty, float tolerance);

// The residual is how far the point is outside the foreground, in pixels.
Loss outsideLoss(const Camera& camera, const Vec3& point, const VideoFrame& videoFrame, float tolerance);

Loss colourLoss(const Camera& camera, const Vec3& point, const VideoFrame& videoFrame, int level,
                const Colour& own, float tolerance);

// The residual is how far the point is from `height` along a direction: for depth, and for the floor.
Loss heightLoss(const Vec3& point, const Vec3& direction, float height, float tolerance);

// The residual is the distance from `target` as `metric` measures it.
Loss pointLoss(const Vec3& point, const Vec3& target, const Eigen::Matrix3f& metric, float tolerance);

}  // namespace marrow
