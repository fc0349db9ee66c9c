#include "geometry/bounds.h"

namespace marrow {

// Not inline, as some callers are compiled for size, and would take ten times as long.
Box boundsOf(std::span<const Vec3> points) {
  Vec3 least = Box().min();
  Vec3 most = Box().max();
  for (const Vec3& point : points) {
    least = least.cwiseMin(point);
    most = most.cwiseMax(point);
  }
  return {least, most};
}

}  // namespace marrow
